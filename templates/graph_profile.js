// Reads the settings and the profile that the SVG carries.
/* global stacks, graphElements */
/* exported graphProfile */

/**
 * @typedef {object} GraphSettings As render/graph/script_settings.c writes them.
 * @property {string} unit
 * @property {Record<"margin" | "row" | "header" | "footer" | "padding" | "baseline" | "charWidth" |
 *   "minWidth" | "rows" | "mostRows", number>} geometry
 * @property {Record<"icicle" | "reverse" | "libraries" | "recursion", boolean>} modes
 * @property {boolean} hidesFrames
 * @property {{simplified: string, tooDeep: string}} notices
 * @property {string[][]} palette
 * @property {{name: string, fill: string, inlinedFill: string}[]} modules
 * @property {[number, number][]} widths
 * @property {[number, number, number, number, number, StackChange?][]} [boxes]
 * @property {number[]} [hidingBoxes]
 * @property {StackFunction[]} [functions]
 */

/**
 * @typedef {object} GraphProfile
 * @property {GraphSettings} settings
 * @property {Map<number, number>} widths
 * @property {boolean} isEmbedded If not, `tree` holds only the frames that the file draws.
 * @property {StackFunction[]} functions
 * @property {StackFunction} root What the frame at the root stands for.
 * @property {StackTree} tree
 * @property {StackTree | null} simple The tree as it was simplified to fit, if it was.
 */

const graphProfile = {
  /** @param {GraphSettings} settings @returns {StackBox[]} */
  drawnBoxes({ boxes = [], functions = [] }) {
    return boxes.map(([index, depth, samples, weight, inlined, change]) => ({
      ...functions[index],
      ...{ depth, samples, weight, inlined, change },
    }));
  },

  /** @param {Element} svg @returns {Promise<GraphProfile | null>} Null if there is nothing to draw. */
  async read(svg) {
    /** @type {GraphSettings} */
    const settings = JSON.parse(graphElements.find(svg, "flamefold-settings").textContent);
    const packed = svg.querySelector("#flamefold-profile")?.textContent;
    const boxes = graphProfile.drawnBoxes(settings);
    if (!packed && !boxes.length) return null;
    const { functions, tree } = packed ? await stacks.decode(packed) : stacks.fromBoxes(boxes);
    const modes = new Set(Object.entries(settings.modes).flatMap(([mode, isOn]) => (isOn ? [mode] : [])));
    return {
      settings,
      widths: new Map(settings.widths),
      isEmbedded: Boolean(packed),
      functions,
      root: { name: "all", paint: stacks.PAINT.group, change: boxes[0]?.change },
      tree,
      simple: packed ? stacks.simplify(tree, functions, modes, settings.geometry.mostRows) : null,
    };
  },
};

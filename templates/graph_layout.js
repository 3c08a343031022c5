// Gives each frame that is drawn a box. This touches no document.
/* exported graphLayout */

/**
 * @typedef {object} GraphBox
 * @property {number} node
 * @property {number} row Counted from the root.
 * @property {number} x
 * @property {number} width
 * @property {boolean} [isCaller] Whether it leads to the zoomed frame.
 * @property {number} [omitted] How many callers it stands for, of which `node` is the nearest.
 * @property {boolean} [continues] Whether its callees are cut off.
 */

const graphLayout = (() => {
  const MOST_ROWS = 1000; // Taller pictures pass what browsers will paint.
  const FLIPPED_ROWS = 45; // Those of the default height.
  const MOST_CALLERS = 12;

  /** @param {GraphView} view @param {number} width @returns {GraphBox[]} */
  function callerBoxes({ tree, state }, width) {
    const callers = [];
    for (let at = state.zoom; at;) callers.push((at = tree.parent[at]));
    const nearest = MOST_CALLERS - 2; // The root has a row, and so has the rest of the callers.
    const omitted = callers.length > MOST_CALLERS ? callers.length - nearest - 1 : 0;
    if (omitted) callers.splice(nearest + 1, omitted - 1);
    return callers.reverse().map((node, row) => ({
      ...{ node, row, x: 0, width },
      isCaller: true,
      omitted: row === 1 ? omitted : 0,
    }));
  }

  /** @param {StackTree} tree @param {GraphBox} box @param {number} scale @returns {GraphBox[]} */
  function calleeBoxes(tree, box, scale) {
    let x = box.x;
    return tree.children(box.node).map((node) => {
      const callee = { node, row: box.row + 1, x, width: tree.total[node] * scale };
      x += callee.width;
      return callee;
    });
  }

  /** @param {GraphView} view */
  function mostRows({ state, profile }) {
    if (state.zoom || state.all) return MOST_ROWS;
    return Math.max(profile.settings.geometry.rows, state.flipped ? FLIPPED_ROWS : 2);
  }

  /**
   * The zoomed frame's nearest callers, itself, and all below it that is wide enough.
   * @param {GraphView} view @param {number} width
   */
  function boxes(view, width) {
    const { tree, state, profile } = view;
    const list = callerBoxes(view, width);
    const rows = mostRows(view);
    const scale = width / tree.total[state.zoom];
    const narrowest = Math.max(profile.settings.geometry.minWidth, Number.MIN_VALUE);
    /** @type {GraphBox[]} */
    const work = [{ node: state.zoom, row: list.length, x: 0, width }];
    for (let box; (box = work.pop());) {
      list.push(box);
      const callees = calleeBoxes(tree, box, scale).filter((callee) => callee.width >= narrowest);
      box.continues = callees.length > 0 && box.row + 1 >= rows;
      if (!box.continues) callees.reverse().forEach((callee) => work.push(callee));
    }
    return list;
  }

  /**
   * The box beside `from`, or the widest that it touches in the next row.
   * @param {GraphBox[]} list @param {GraphBox} from @param {number} across @param {number} deeper
   * @returns {GraphBox | undefined}
   */
  function neighbour(list, from, across, deeper) {
    const row = list.filter((box) => box.row === from.row + deeper);
    if (across) return row[row.indexOf(from) + across];
    const [left, right] = [from.x + 0.01, from.x + from.width - 0.01];
    const touching = row.filter(({ x, width }) => x < right && left < x + width);
    return touching.sort((a, b) => b.width - a.width)[0];
  }

  return { boxes, neighbour };
})();

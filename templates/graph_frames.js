// Draws the boxes, as render/graph/drawing.c does for viewers that run no script.
/* global stacks, captions, graphElements, graphWords */
/* exported GraphFrames */
class GraphFrames {
  /** @type {Map<GraphBox, SVGElement>} */
  elements = new Map();
  rows = 0;
  /** @type {WeakMap<Element, GraphBox>} */
  #boxes = new WeakMap();
  #view;
  #settings;

  /** @param {Element} svg @param {GraphView} view */
  constructor(svg, view) {
    this.group = graphElements.find(svg, "frames");
    this.#view = view;
    this.#settings = view.profile.settings;
  }

  /** @param {GraphBox[]} boxes */
  draw(boxes) {
    const { geometry } = this.#settings;
    this.rows = boxes.reduce((most, box) => Math.max(most, box.row + 1), geometry.rows);
    this.elements.clear();
    // Of a crowded graph, the rows that the window cannot hold are added once the rest is on show.
    const [near, far] = [0, 1].map(() => graphElements.addSvg(null, "g"));
    const nearRows = boxes.length > 1000 ? Math.max(innerHeight / geometry.row, geometry.rows) : this.rows;
    for (const box of boxes) this.#drawBox(box, box.row < nearRows ? near : far);
    this.group.replaceChildren(near);
    if (far.firstChild) setTimeout(() => near.isConnected && this.group.append(far), 150);
  }

  /**
   * There is none just after a redraw removed the frame under the pointer.
   * @param {Event} event
   */
  boxAt({ target }) {
    const element = target instanceof Element && target.closest("g");
    return element ? this.#boxes.get(element) : undefined;
  }

  /** @param {GraphBox} box */
  topOf({ row }) {
    const { geometry, modes } = this.#settings;
    return geometry.header + (modes.icicle ? row : this.rows - 1 - row) * geometry.row;
  }

  /** @param {GraphBox} box @param {boolean} isMatch @param {boolean} onlyHidesOne */
  markMatch(box, isMatch, onlyHidesOne) {
    const element = this.elements.get(box);
    element?.classList.toggle("match", isMatch);
    element?.classList.toggle("hides-match", onlyHidesOne);
    // The notice speaks of the dashes, so they must not depend on graph.css, which a user may replace.
    if (onlyHidesOne) element?.firstElementChild?.setAttribute("stroke-dasharray", "4 2");
    else element?.firstElementChild?.removeAttribute("stroke-dasharray");
  }

  /** @param {GraphBox} box @param {string} text */
  setTooltip(box, text) {
    const element = this.elements.get(box);
    if (!element) return;
    (element.querySelector("title") ?? graphElements.addSvg(element, "title")).textContent = text;
  }

  /** @param {GraphBox} box @param {Element} parent */
  #drawBox(box, parent) {
    const { addSvg } = graphElements;
    const { geometry } = this.#settings;
    const [x, y] = [geometry.margin + box.x, this.topOf(box)];
    const width = box.width > 2 ? box.width - 0.7 : box.width;
    const element = addSvg(parent, "g", box.isCaller && !box.omitted ? { class: "caller" } : {});
    this.elements.set(box, element);
    this.#boxes.set(element, box);
    const fill = box.omitted ? "transparent" : this.#colourOf(box.node);
    addSvg(element, "rect", { x, y, width, height: geometry.row - 1, fill });
    if (!box.omitted) this.#drawMarks(box, element, width);
    const columns = Math.floor((box.width - 2 * geometry.padding) / geometry.charWidth);
    const name = graphWords.name(this.#view, box);
    const caption = box.width > 12 && captions.fit(name, columns, this.#view.profile.widths);
    if (caption) addSvg(element, "text", { x: x + geometry.padding, y: y + geometry.baseline }, caption);
  }

  /** @param {GraphBox} box @param {Element} element @param {number} width */
  #drawMarks(box, element, width) {
    const { addSvg } = graphElements;
    const { geometry, modes } = this.#settings;
    const [x, y] = [geometry.margin + box.x, this.topOf(box)];
    const { change } = this.#view.functionOf(box.node);
    if (change?.isGone) element.setAttribute("text-decoration", "line-through");
    if (this.#view.hidesFrames(box.node)) {
      const edge = modes.icicle ? y + geometry.row - 2 : y + 1;
      addSvg(element, "path", { d: `M${x} ${edge}h${width}`, stroke: "#1f2328", "stroke-width": 2 });
    }
    if (box.continues) {
      const edge = modes.icicle ? y + geometry.row + 1 : y - 2;
      addSvg(element, "path", { d: `M${x} ${edge}h${box.width}`, class: "continues" });
    }
  }

  /**
   * This follows render/graph/palette.c.
   * @param {number} node
   */
  #colourOf(node) {
    const about = this.#view.functionOf(node);
    if (about.change) return about.change.fill;
    const { modules, palette } = this.#settings;
    const { library, jit } = stacks.PAINT;
    const isInlined = this.#view.isInlined(node);
    const goesByModule = modules.length > 0 && [library, jit].includes(about.paint);
    const module = goesByModule && modules.find(({ name }) => name === about.module);
    if (module) return isInlined ? module.inlinedFill : module.fill;
    const shades = palette[goesByModule ? library : about.paint];
    const inlinedShade = shades.length - 1;
    about.hash ??= Array.from(about.name).reduce((sum, c) => (sum * 31 + (c.codePointAt(0) ?? 0)) % 1009, 0);
    return shades[isInlined ? inlinedShade : about.hash % inlinedShade];
  }
}

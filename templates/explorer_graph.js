// One flame graph in a box that scrolls. Only the rows that are in view have elements.
/* global captions, explorerElements */
/* exported ExplorerGraph */

/**
 * @typedef {{frame: ExplorerFrame, x: number, width: number}} PageBox
 *
 * @typedef {object} GraphScene
 * @property {ExplorerFrame} zoomed It fills the width, and so do the frames that lead to it.
 * @property {ExplorerWords} words
 * @property {number} selected A function, or -1.
 * @property {Uint8Array | null} matches By function.
 * @property {ExplorerFrame | null} cursor
 */

class ExplorerGraph {
  static ROW = 18;
  static NARROWEST = 1.5;
  static COLUMN = 6.65;
  /** @type {PageBox[]} */
  boxes = [];
  /** @type {GraphScene | undefined} */
  scene;
  /** @type {WeakMap<EventTarget, ExplorerFrame>} */
  frames = new WeakMap();
  /** The first row that was in view when it was last drawn. */
  drawnFrom = 0;

  /** @param {Element} parent @param {string} id @param {boolean} growsDown */
  constructor(parent, id, growsDown) {
    this.growsDown = growsDown;
    this.element = explorerElements.make(parent, "div", { id, class: growsDown ? "flames" : "flames up" });
    this.sheet = explorerElements.make(this.element, "div");
    this.element.addEventListener("scroll", () => this.rowsInView()[0] === this.drawnFrom || this.draw());
  }

  /** @param {string} type @param {(frame: ExplorerFrame) => void} action */
  on(type, action) {
    this.element.addEventListener(type, ({ target }) => {
      const frame = target && this.frames.get(target);
      if (frame) action(frame);
    });
  }

  /** Rows count from the root, whichever way the graph grows. */
  rowsInView() {
    const first = Math.abs(this.element.scrollTop) / ExplorerGraph.ROW;
    return [first, first + this.element.clientHeight / ExplorerGraph.ROW];
  }

  /** @param {ExplorerFrame} zoomed @param {number} lastRow */
  layOut(zoomed, lastRow) {
    const width = this.element.clientWidth;
    const boxes = [];
    for (let frame = zoomed.parent; frame; frame = frame.parent) boxes.push({ frame, x: 0, width });
    for (const work = [{ frame: zoomed, x: 0, width }]; work.length;) {
      const box = /** @type {PageBox} */ (work.pop());
      boxes.push(box);
      let { x } = box;
      const children = [];
      for (const frame of box.frame.row < lastRow ? box.frame.next() : []) {
        const child = { frame, x, width: (frame.width * width) / zoomed.width };
        x += child.width;
        if (child.width >= ExplorerGraph.NARROWEST) children.push(child);
      }
      work.push(...children.reverse());
    }
    this.boxes = boxes;
    const rows = boxes.reduce((most, { frame }) => Math.max(most, frame.row + 1), 0);
    this.sheet.style.height = `${rows * ExplorerGraph.ROW}px`;
  }

  /** @param {GraphScene} scene @param {PageBox} box @param {DocumentFragment} parent */
  drawBox({ zoomed, words, selected, matches, cursor }, { frame, x, width }, parent) {
    const { index } = frame;
    const columns = Math.floor((width - 6) / ExplorerGraph.COLUMN);
    const text = columns > 2 ? captions.fit(words.name(frame), columns, new Map()) : "";
    const element = explorerElements.make(parent, "div", {}, text);
    const place = `left:${x}px;${this.growsDown ? "top" : "bottom"}:${frame.row * ExplorerGraph.ROW}px`;
    element.style.cssText = `${place};width:${width > 3 ? width - 1 : width}px;--fill:${words.colour(frame)}`;
    element.className = [
      frame.row < zoomed.row && "caller",
      matches && (matches[index] ? "match" : "other"),
      index >= 0 && index === selected && "selected",
      frame === cursor && "cursor",
      ...words.stylesOf(frame),
    ]
      .filter(Boolean)
      .join(" ");
    this.frames.set(element, frame);
  }

  /** More rows are laid out than are seen, so that there is always somewhere to scroll to. */
  draw(scene = this.scene, leastRows = 0) {
    if (!(this.scene = scene)) return;
    const spare = 12;
    this.layOut(scene.zoomed, Math.max(this.rowsInView()[1], scene.zoomed.row, leastRows) + 3 * spare);
    const [first, last] = this.rowsInView();
    this.drawnFrom = first;
    const drawn = document.createDocumentFragment();
    for (const box of this.boxes)
      if (box.frame.row > first - spare && box.frame.row < last + spare) this.drawBox(scene, box, drawn);
    this.sheet.replaceChildren(drawn);
  }

  /**
   * Scrolls so that a row is in view, with some of its callers. With `always`, even if it was in view.
   * @param {number} row @param {boolean} always
   */
  reveal(row, always) {
    const [first, last] = this.rowsInView();
    if (!always && row >= first && row + 1 <= last) return;
    const wanted = Math.max(0, row - Math.floor((last - first) / 4));
    if (wanted === first || !this.scene) return;
    this.layOut(this.scene.zoomed, wanted + last - first + 1);
    this.element.scrollTop = (this.growsDown ? wanted : -wanted) * ExplorerGraph.ROW;
    this.draw(this.scene, row);
  }

  /**
   * The drawn frame beside another, or the widest that it leads to, or the one that leads to it.
   * @param {ExplorerFrame} frame @param {number} across @param {number} deeper
   */
  neighbour(frame, across, deeper) {
    if (deeper < 0) return frame.parent;
    const frames = this.boxes.map((box) => box.frame);
    if (deeper) return frames.filter(({ parent }) => parent === frame).sort((x, y) => y.width - x.width)[0];
    const row = frames.filter((other) => other.row === frame.row);
    return row[row.indexOf(frame) + across];
  }
}

// The frames of a graph. Each stands for some nodes of the tree, and finds the frames next to it only
// when they are to be drawn. This touches no document.
/* exported ExplorerFrame */

class ExplorerFrame {
  a = 0;
  b = 0;
  /** @type {number[]} */
  nodes = [];
  /** For a frame that leads to callers: `a` and `b` of each node in turn. @type {number[]} */
  parts = [];
  /** @type {ExplorerFrame[] | undefined} */
  #next;

  /**
   * @param {ExplorerTotals} totals
   * @param {number} label As a node's; -1 for the frame that stands for everything.
   * @param {ExplorerFrame | null} parent
   * @param {boolean} leadsToCallers
   */
  constructor(totals, label, parent, leadsToCallers) {
    this.totals = totals;
    this.label = label;
    this.parent = parent;
    this.leadsToCallers = leadsToCallers;
    /** @type {number} */
    this.row = parent ? parent.row + 1 : 0;
  }

  /**
   * The first frame of a graph of what these nodes call, or of what calls them.
   * @param {ExplorerTotals} totals @param {number[]} nodes @param {boolean} leadsToCallers
   */
  static of(totals, nodes, leadsToCallers) {
    const label = nodes[0] ? totals.event.label[nodes[0]] & ~1 : -1;
    const frame = new ExplorerFrame(totals, label, null, leadsToCallers);
    for (const node of nodes) frame.add(node, totals.totalA[node], totals.totalB[node]);
    return frame;
  }

  /** The stacks through this frame, leaf first. */
  reversed() {
    const { selfA, selfB, event } = this.totals;
    const root = new ExplorerFrame(this.totals, -1, null, true);
    const leaves = new Map();
    [root.a, root.b] = [this.a, this.b];
    for (const top of this.nodes) {
      for (let node = top || 1; node < event.end[top]; node++)
        if (selfA[node] || selfB[node]) root.#join(leaves, node, selfA[node], selfB[node]);
    }
    root.#finish(leaves);
    return root;
  }

  /** Its function's index; -1 for the frame that stands for everything. */
  get index() {
    return this.label >> 1;
  }

  /** @returns {PageFunction | undefined} */
  get about() {
    return this.totals.event.functions[this.index];
  }

  get isInlined() {
    return this.label >= 0 && (this.label & 1) === 1;
  }

  get width() {
    return this.totals.width(this.a, this.b);
  }

  /** The labels from the root to this frame. */
  get path() {
    const labels = [];
    for (let at = /** @type {ExplorerFrame} */ (this); at.parent; at = at.parent) labels.push(at.label);
    return labels.reverse();
  }

  /** The frame that a path leads to, or the last on the way that is there. @param {number[]} path */
  follow(path) {
    let at = /** @type {ExplorerFrame} */ (this);
    for (const label of path) {
      const next = at.next().find((frame) => frame.label === label);
      if (!next) break;
      at = next;
    }
    return at;
  }

  /** @param {number} node @param {number} a @param {number} b */
  add(node, a, b) {
    this.a += a;
    this.b += b;
    if (!this.leadsToCallers) {
      this.nodes.push(node);
    } else if (this.nodes.at(-1) === node) {
      this.parts[this.parts.length - 2] += a;
      this.parts[this.parts.length - 1] += b;
    } else {
      this.nodes.push(node);
      this.parts.push(a, b);
    }
  }

  /** @param {Map<number, ExplorerFrame>} frames @param {number} node @param {number} a @param {number} b */
  #join(frames, node, a, b) {
    const label = this.totals.event.label[node] & (this.leadsToCallers ? ~1 : ~0);
    let frame = frames.get(label);
    if (!frame) frames.set(label, (frame = new ExplorerFrame(this.totals, label, this, this.leadsToCallers)));
    frame.add(node, a, b);
  }

  /**
   * Callees are in order of name, as in the SVG, and callers heaviest first.
   * @param {Map<number, ExplorerFrame>} frames
   */
  #finish(frames) {
    const list = [...frames.values()].filter((frame) => frame.width > 0);
    this.#next = list.sort((x, y) => (this.leadsToCallers && y.width - x.width) || x.label - y.label);
    return list;
  }

  next() {
    if (this.#next) return this.#next;
    const { shown, totalA, totalB, event } = this.totals;
    const frames = new Map();
    this.nodes.forEach((node, i) => {
      const caller = shown[event.parent[node]];
      if (this.leadsToCallers && caller) this.#join(frames, caller, this.parts[2 * i], this.parts[2 * i + 1]);
      // A hidden node is entered, and any other is passed over with all below it.
      for (let below = node + 1; !this.leadsToCallers && below < event.end[node];) {
        const isShown = shown[below] === below;
        if (isShown && (totalA[below] || totalB[below]))
          this.#join(frames, below, totalA[below], totalB[below]);
        below = isShown ? event.end[below] : below + 1;
      }
    });
    return this.#finish(frames);
  }
}

// Which form of the profile is shown, and which frame of it is zoomed into. This touches no document.
/* global stacks */
/* exported GraphView */

/**
 * @typedef {object} GraphState
 * @property {boolean} all Whether Show all is on.
 * @property {boolean} flipped Whether the stacks run the other way than in the file's drawing.
 * @property {number} opened The frame of the simplified graph that was zoomed into, and is shown in full.
 * @property {number} within While leaf first: the zoom that was left, whose stacks alone are shown.
 * @property {number} zoom A node of the tree that is shown.
 */

class GraphView {
  /** @type {GraphState} */
  state = { all: false, flipped: false, opened: 0, within: 0, zoom: 0 };
  /** @type {{source: StackTree, within: number, scope: StackTree, tree: StackTree} | undefined} */
  #reversed;
  /** @type {{opened: number, tree: StackTree} | undefined} */
  #expanded;
  #hidingBoxes;

  /** @param {GraphProfile} profile */
  constructor(profile) {
    this.profile = profile;
    this.tree = profile.tree;
    this.#hidingBoxes = new Set(profile.settings.hidingBoxes);
  }

  get isLeafFirst() {
    return this.profile.isEmbedded && this.profile.settings.modes.reverse !== this.state.flipped;
  }

  get isSimplified() {
    return this.tree === this.profile.simple;
  }

  get isZoomed() {
    return this.state.zoom > 0 || this.state.within > 0;
  }

  /** The frame whose stacks alone are shown leaf first, if that is so. */
  get limit() {
    const { within } = this.state;
    const source = within ? this.#reversed?.source : undefined;
    return source && this.profile.functions[source.label[within] >> 1];
  }

  /** A tree with the zoomed frame's stacks whole. The simplified and reversed ones leave frames out. */
  get wholeTree() {
    if (this.isLeafFirst && !this.state.zoom && this.#reversed) return this.#reversed.scope;
    return this.isSimplified ? this.profile.tree : this.tree;
  }

  /** @param {number} node */
  functionOf(node) {
    return this.profile.functions[this.tree.label[node] >> 1] ?? this.profile.root;
  }

  /** @param {number} node */
  isInlined(node) {
    return node > 0 && this.tree.label[node] % 2 === 1;
  }

  /** @param {number} node */
  hidesFrames(node) {
    const simplified = this.#simplifiedNode(node);
    if (simplified === undefined) return this.#hidingBoxes.has(node);
    return Boolean(this.profile.simple?.hides?.[simplified]);
  }

  /**
   * The changes may come from an address, so a node that does not exist counts as the root.
   * @param {Partial<GraphState>} changes
   */
  change(changes) {
    const state = Object.assign(this.state, changes);
    const topDown = this.#topDown();
    /** @param {StackTree} tree @param {number} node */
    const checked = ({ focus = 0, total }, node) => (node >= focus && total[node] > 0 ? node : focus);
    const canLimit = this.isLeafFirst && topDown !== this.profile.simple;
    state.within = canLimit ? checked(topDown, state.within) : 0;
    this.tree = this.isLeafFirst ? this.#leafFirst(topDown) : topDown;
    state.zoom = checked(this.tree, state.zoom);
  }

  /** @param {StackTree} topDown */
  #leafFirst(topDown) {
    const { within } = this.state;
    const source = within ? topDown : this.profile.tree;
    if (this.#reversed?.source !== source || this.#reversed.within !== within) {
      const scope = within ? GraphView.#subtree(source, within) : source;
      this.#reversed = { source, within, scope, tree: stacks.reverse(scope) };
    }
    return this.#reversed.tree;
  }

  /**
   * The stacks through `top`, from there on. It is not in stacks.js, as a user's copy would lack it.
   * @param {StackTree} tree @param {number} top
   */
  static #subtree(tree, top) {
    const copy = new /** @type {new () => StackTree} */ (tree.constructor)();
    const places = new Int32Array(tree.parent.length);
    for (let node = top; node < places.length; node++) {
      const above = places[tree.parent[node]];
      if (!above && node !== top) continue;
      places[node] = copy.add(above, tree.label[node]);
      copy.count(places[node], tree, node);
    }
    return copy.finish();
  }

  #topDown() {
    const { tree, simple } = this.profile;
    const { all, opened } = this.state;
    if (!simple || all) return tree;
    if (!(opened > 0 && simple.total[opened] > 0)) {
      this.state.opened = 0;
      return simple;
    }
    if (this.#expanded?.opened !== opened)
      this.#expanded = { opened, tree: stacks.expand(tree, simple, opened) };
    return this.#expanded.tree;
  }

  /**
   * A frame's node in the simplified graph, if it is shown as it is there. An opened frame's callers are.
   * @param {number} node
   */
  #simplifiedNode(node) {
    if (this.isSimplified) return node;
    const { simple } = this.profile;
    const { focus = 0 } = this.tree;
    if (!simple || node >= focus) return undefined;
    let caller = this.state.opened;
    for (let at = focus; at > node; at--) caller = simple.parent[caller];
    return caller;
  }

  /** @returns {Partial<GraphState>} The zoom is put aside for the leaf-first view, and comes back after. */
  changesToFlip() {
    const { flipped, within, zoom } = this.state;
    return { flipped: !flipped, within: this.isLeafFirst ? 0 : zoom, zoom: within };
  }

  /** @param {number} node @returns {Partial<GraphState>} */
  changesToZoom(node) {
    const opened = this.#simplifiedNode(node);
    return opened === undefined ? { zoom: node } : { opened, zoom: 0 };
  }
}

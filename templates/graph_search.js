// Finds the frames that match a search, and their share. This touches no document.
/* global stacks, figures */
/* exported GraphSearch */

/** @typedef {{text: string, isRegex: boolean}} GraphQuery */

class GraphSearch {
  isActive = false;
  weight = 0;
  summary = "";
  /** @type {boolean[]} By function. */
  #matches = [];
  /** @type {Map<number, number>} For a simplified frame that hides matches, the profile's heaviest. */
  #hidden = new Map();
  #view;

  /**
   * The result holds until the view changes.
   * @param {GraphView} view @param {GraphQuery} query
   */
  constructor(view, query) {
    this.#view = view;
    if (!query.text) return;
    const { functions } = view.profile;
    try {
      const pattern = query.isRegex ? new RegExp(query.text) : null;
      this.#matches = functions.map(({ name }) => pattern?.test(name) ?? name.includes(query.text));
    } catch {
      this.summary = "not a regex";
      return;
    }
    this.isActive = true;
    if (view.isSimplified) this.#findHidden();
    this.#weigh();
  }

  #findHidden() {
    const { tree: simple, profile } = this.#view;
    const { label, total } = profile.tree;
    simple.placeOf?.forEach((host, node) => {
      if (!this.#matches[label[node] >> 1] || this.#matches[simple.label[host] >> 1]) return;
      const rival = this.#hidden.get(host);
      if (!rival || total[node] > total[rival]) this.#hidden.set(host, node);
    });
  }

  #weigh() {
    const { profile, state, wholeTree: whole } = this.#view;
    const scope = profile.isEmbedded ? "" : " in drawn frames";
    this.weight = stacks.matchedWeight(whole, state.zoom, this.#matches);
    this.summary = `${figures.percent(this.weight, whole.total[state.zoom])} matched${scope}`;
  }

  /**
   * A simplified frame also matches for the frames that it hides.
   * @param {number} node
   */
  finds(node) {
    return this.#matches[this.#view.tree.label[node] >> 1] || this.#hidden.has(node);
  }

  /**
   * The name of a match that a frame hides, if it is no match itself.
   * @param {number} node
   */
  hiddenIn(node) {
    const { functions, tree } = this.#view.profile;
    const match = this.#hidden.get(node);
    return match ? functions[tree.label[match] >> 1].name : undefined;
  }

  /** The heaviest match below the zoomed frame, drawn or not, or 0. */
  heaviest() {
    const { tree, state } = this.#view;
    const inside = new Uint8Array(tree.parent.length);
    let best = 0;
    inside[state.zoom] = 1;
    for (let node = state.zoom + 1; node < inside.length; node++) {
      inside[node] = inside[tree.parent[node]];
      if (inside[node] && this.finds(node) && tree.total[node] > (best ? tree.total[best] : 0)) best = node;
    }
    return best;
  }
}

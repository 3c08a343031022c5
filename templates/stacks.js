// The graph's profile and the forms that it is shown in. This part touches no document.
// It is one file because a user's copy from release 0.1.0 replaces all of it. That copy must do for the
// other scripts, and this file for the graph.js of that release.
/* exported stacks */

/** @typedef {ReturnType<typeof stacks.reverse>} StackTree */
/** @typedef {{figures: string, fill: string, isGone: boolean}} StackChange In a differential graph. */
/**
 * @typedef {object} StackFunction
 * @property {string} name
 * @property {number} paint
 * @property {string} [module]
 * @property {boolean} [named]
 * @property {boolean} [own]
 * @property {StackChange} [change]
 * @property {number} [hash] Of the name, once a shade has been chosen by it.
 */
/** @typedef {StackFunction & Record<"depth" | "samples" | "weight" | "inlined", number>} StackBox */

const stacks = (() => {
  "use strict";
  const PAINT = { own: 0, library: 1, kernel: 2, jit: 3, unnamed: 4, group: 5 };

  // As in the C source: node 0 is the top, a child comes after its parent, and a label is a
  // function's index, doubled, plus 1 if it is inlined.
  class Tree {
    parent = [0];
    label = [-1];
    samples = [0];
    weight = [0];
    totalSamples = new Float64Array();
    total = new Float64Array();
    firstChild = new Int32Array();
    sibling = new Int32Array();
    /** @type {Int32Array | undefined} If simplified: where each node of the whole profile went. */
    placeOf;
    /** @type {Uint8Array | undefined} If simplified: which frames had others merged into them. */
    hides;
    /** @type {number | undefined} If expanded: the frame that was opened. */
    focus;
    #first = [0];
    #later = new Map();

    /** @param {number} parent @param {number} label */
    add(parent, label) {
      this.label.push(label);
      this.samples.push(0);
      this.weight.push(0);
      this.#first.push(0);
      return this.parent.push(parent) - 1;
    }

    /** @param {number} parent @param {number} label */
    child(parent, label) {
      const first = this.#first[parent];
      if (!first) return (this.#first[parent] = this.add(parent, label));
      if (this.label[first] === label) return first;
      const edge = parent * 2 ** 26 + label;
      if (!this.#later.has(edge)) this.#later.set(edge, this.add(parent, label));
      return this.#later.get(edge);
    }

    /** @param {number} node @param {Tree} source @param {number} from */
    count(node, source, from) {
      this.samples[node] += source.samples[from];
      this.weight[node] += source.weight[from];
    }

    // Sums the subtrees and links each node to its children. The tree must not change afterwards.
    finish() {
      const size = this.parent.length;
      this.totalSamples = Float64Array.from(this.samples);
      this.total = Float64Array.from(this.weight);
      this.firstChild = new Int32Array(size);
      this.sibling = new Int32Array(size);
      for (let node = size - 1; node > 0; node--) {
        const parent = this.parent[node];
        this.totalSamples[parent] += this.totalSamples[node];
        this.total[parent] += this.total[node];
        this.sibling[node] = this.firstChild[parent];
        this.firstChild[parent] = node;
      }
      return this;
    }

    /**
     * Functions are stored sorted by name, so sorting labels sorts names.
     * @param {number} node
     */
    children(node) {
      const list = [];
      for (let child = this.firstChild[node]; child; child = this.sibling[child]) list.push(child);
      return list.sort((a, b) => this.label[a] - this.label[b]);
    }
  }

  /** @param {Uint8Array} bytes */
  function decodeName(bytes) {
    let name;
    try {
      name = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      name = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    }
    return name.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (c) =>
      c < " " ? String.fromCharCode(0x2400 + c.charCodeAt(0)) : "\ufffd",
    );
  }

  /** @param {string} name @param {string | undefined} module @param {number} traits */
  function describeFunction(name, module, traits) {
    const [named, own, kind] = [Boolean(traits & 1), Boolean(traits & 2), traits >> 2];
    let paint = kind === 2 || kind === 3 ? PAINT.jit : PAINT.library;
    if (own) paint = PAINT.own;
    if (!named) paint = PAINT.unnamed;
    if (kind === 1) paint = PAINT.kernel;
    if (kind === 5) paint = PAINT.group;
    return { name, module, named, own, paint };
  }

  /**
   * The layout is in docs/stored-formats.md.
   * @param {string} base64
   */
  async function decode(base64) {
    const binary = atob(base64);
    const packed = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
    const plain = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(plain).arrayBuffer());
    let at = 0;
    const number = () => {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        value += (bytes[at] & 127) * scale;
        if (!(bytes[at++] & 128)) return value;
      }
    };
    const text = (size = number()) => bytes.subarray(at, (at += size));
    /** @type {<Item>(item: () => Item) => Item[]} */
    const list = (item) => Array.from({ length: number() }, item);

    const tree = new Tree();
    text();
    const [, , period] = [number(), number(), number(), number()];
    [tree.samples[0], tree.weight[0]] = [number(), number()];
    const modules = list(() => decodeName(text()));
    /** @type {number[]} */
    let name = [];
    const functions = list(() => {
      name = name.slice(0, number()).concat(Array.from(text()));
      return describeFunction(decodeName(Uint8Array.from(name)), modules[number() - 1], number());
    });
    const size = number();
    for (let node = 0; node < size; node++) {
      let parent = node;
      for (let rise = number(); rise > 0; rise--) parent = tree.parent[parent];
      tree.add(parent, 0);
    }
    for (let node = 1; node <= size; node++) tree.label[node] = number();
    for (let node = 1; node <= size; node++) tree.samples[node] = number();
    for (let node = 1; node <= size; node++)
      tree.weight[node] = period ? period * tree.samples[node] : number();
    return { functions, tree: tree.finish() };
  }

  /**
   * For a graph with no embedded profile. Boxes come callers first, and hold totals.
   * @param {StackBox[]} boxes
   */
  function fromBoxes(boxes) {
    const tree = new Tree();
    /** @type {number[]} */
    const path = [];
    const functions = boxes.map(({ depth, samples, weight, inlined, ...about }, index) => {
      const parent = path[depth - 1];
      const node = (path[depth] = depth ? tree.add(parent, index * 2 + inlined) : 0);
      [tree.samples[node], tree.weight[node]] = [samples, weight];
      if (depth) tree.samples[parent] -= samples;
      if (depth) tree.weight[parent] -= weight;
      return about;
    });
    return { functions, tree: tree.finish() };
  }

  /**
   * The next four follow aggregate/view/simplify.c. This one copies a tree, and merges each node into
   * the frame that `hostOf(copy, node, placeOfParent)` gives, if any.
   * @param {Tree} tree @param {(copy: Tree, node: number, above: number) => number} hostOf
   */
  function derive(tree, hostOf) {
    const copy = new Tree();
    const places = new Int32Array(tree.parent.length);
    copy.hides = new Uint8Array(places.length);
    copy.count(0, tree, 0);
    for (let node = 1; node < places.length; node++) {
      const above = places[tree.parent[node]];
      const host = hostOf(copy, node, above);
      places[node] = host || copy.child(above, tree.label[node]);
      copy.hides[places[node]] |= Number(host > 0 || tree.hides?.[node] === 1);
      copy.count(places[node], tree, node);
    }
    copy.placeOf = tree.placeOf?.map((node) => places[node]) ?? places;
    return copy.finish();
  }

  /** @param {Tree} tree @param {StackFunction[]} functions */
  function foldRecursion(tree, functions) {
    const LONGEST_CYCLE = 256; // As in aggregate/view/simplify.c.
    const seen = new Uint8Array(functions.length);
    /** @type {boolean[]} By node of the copy, worked out when it is first asked for. */
    const isRepeat = [];
    /** @param {Tree} copy @param {number} at */
    const repeats = (copy, at) => {
      let above = copy.parent[at];
      while (above && copy.label[above] >> 1 !== copy.label[at] >> 1) above = copy.parent[above];
      return above > 0;
    };
    return derive(tree, (copy, node, above) => {
      const index = tree.label[node] >> 1;
      let passed = 0;
      for (let at = seen[index] ? above : 0; at && passed++ < LONGEST_CYCLE; at = copy.parent[at]) {
        if (copy.label[at] >> 1 === index) return at;
        if (!functions[index].named || !(isRepeat[at] ??= repeats(copy, at))) break;
      }
      seen[index] = 1;
      return 0;
    });
  }

  /**
   * @param {Tree} tree @param {StackFunction[]} functions
   * @param {number} rows @param {boolean} onlyRelays
   */
  function hideToFit(tree, functions, rows, onlyRelays) {
    const size = tree.parent.length;
    /** @param {number} node */
    const about = (node) => functions[tree.label[node] >> 1];
    /** @param {number} node */
    const isLibrary = (node) => node > 0 && !about(node).own && about(node).paint !== PAINT.group;
    const [heights, depths, isCandidate] = [0, 1, 2].map(() => new Int32Array(size));
    for (let node = size - 1; node > 0; node--) {
      const parent = tree.parent[node];
      heights[node] += Number(tree.total[node] > Math.floor(tree.total[0] / 400));
      heights[parent] = Math.max(heights[parent], heights[node]);
      const isRelayed = tree.total[node] >= tree.total[parent] - Math.floor(tree.total[parent] / 50);
      if (onlyRelays ? isRelayed : isCandidate[node] || about(node).own) isCandidate[parent] = 1;
    }
    return derive(tree, (copy, node, above) => {
      const parent = tree.parent[node];
      const isTooTall = heights[node] > 0 && depths[parent] + heights[node] >= rows;
      const isHidden = isTooTall && isCandidate[node] && isLibrary(node) && isLibrary(parent);
      depths[node] = depths[parent] + Number(!isHidden);
      return isHidden ? above : 0;
    });
  }

  /**
   * The graph.js of release 0.1.0 gives no rows, and gets those of the default height.
   * @param {Tree} tree @param {StackFunction[]} functions @param {Set<string>} modes
   */
  function simplify(tree, functions, modes, rows = 45) {
    const folded = modes.has("recursion") ? foldRecursion(tree, functions) : null;
    if (!modes.has("libraries")) return folded;
    return hideToFit(hideToFit(folded ?? tree, functions, rows, true), functions, rows, false);
  }

  /**
   * The stacks that `simple` shows through `target`, whole from that frame on, below its callers.
   * @param {Tree} tree @param {Tree} simple @param {number} target
   */
  function expand(tree, simple, target) {
    const copy = new Tree();
    const { placeOf = [] } = simple;
    const callers = [];
    for (let at = target; at; at = simple.parent[at]) callers.push(simple.label[at]);
    copy.focus = callers.reduceRight((above, label) => copy.child(above, label), 0);
    const inside = new Uint8Array(simple.parent.length);
    inside[target] = 1;
    for (let at = target + 1; at < inside.length; at++) inside[at] = inside[simple.parent[at]];
    const places = new Int32Array(tree.parent.length);
    let entries = 0;
    for (let node = 1; node < places.length; node++) {
      if (placeOf[node] === target && placeOf[tree.parent[node]] !== target) entries++;
    }
    for (let node = 1; node < places.length; node++) {
      const above = places[tree.parent[node]];
      // Below the only place where the frame occurs, no two nodes can merge, and none need be looked up.
      if (above)
        places[node] = entries > 1 ? copy.child(above, tree.label[node]) : copy.add(above, tree.label[node]);
      else if (placeOf[node] === target) places[node] = copy.focus;
      if (inside[placeOf[node]]) copy.count(places[node], tree, node);
    }
    return copy.finish();
  }

  /**
   * Leaf first. A whole reversed tree is many times larger, so the lightest branches stay merged.
   * @param {Tree} tree
   */
  function reverse(tree) {
    const copy = new Tree();
    const least = tree.total[0] / 20000;
    const leaves = tree.weight.flatMap((weight, node) => (weight ? [node] : []));
    const reached = Int32Array.from(tree.parent.keys());
    const work = [{ place: 0, members: leaves }];
    for (let next; (next = work.pop());) {
      const { place, members } = next;
      /** @type {Map<number, number[]>} */
      const groups = new Map();
      for (const leaf of members) {
        const label = tree.label[reached[leaf]];
        if (!groups.has(label)) groups.set(label, []);
        groups.get(label)?.push(leaf);
        reached[leaf] = tree.parent[reached[leaf]];
      }
      for (const [label, group] of groups) {
        if (label >= 0 && group.reduce((sum, leaf) => sum + tree.weight[leaf], 0) >= least) {
          work.push({ place: copy.add(place, label), members: group });
        } else {
          group.forEach((leaf) => copy.count(place, tree, leaf));
        }
      }
    }
    return copy.finish();
  }

  /**
   * The weight of the stacks through `root` that hold a matching function from there on.
   * @param {Tree} tree @param {number} root @param {boolean[]} matches
   */
  function matchedWeight(tree, root, matches) {
    const covered = new Uint8Array(tree.parent.length); // 1 inside the root, 2 inside a match.
    let weight = 0;
    for (let node = root; node < covered.length; node++) {
      covered[node] = node === root ? 1 : covered[tree.parent[node]];
      if (covered[node] === 1 && matches[tree.label[node] >> 1]) {
        covered[node] = 2;
        weight += tree.total[node];
      }
    }
    return weight;
  }

  return { PAINT, decode, fromBoxes, simplify, expand, reverse, matchedWeight };
})();

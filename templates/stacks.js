// The graph's profile and the forms that it is shown in. This part touches no document.
/* exported stacks */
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
    #first = [0];
    #later = new Map();

    add(parent, label) {
      this.label.push(label);
      this.samples.push(0);
      this.weight.push(0);
      this.#first.push(0);
      return this.parent.push(parent) - 1;
    }

    child(parent, label) {
      const first = this.#first[parent];
      if (!first) return (this.#first[parent] = this.add(parent, label));
      if (this.label[first] === label) return first;
      const edge = parent * 2 ** 26 + label;
      if (!this.#later.has(edge)) this.#later.set(edge, this.add(parent, label));
      return this.#later.get(edge);
    }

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

    // Functions are stored sorted by name, so sorting labels sorts names.
    children(node) {
      const list = [];
      for (let child = this.firstChild[node]; child; child = this.sibling[child]) list.push(child);
      return list.sort((a, b) => this.label[a] - this.label[b]);
    }
  }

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

  function describeFunction(name, module, traits) {
    const [named, own, kind] = [Boolean(traits & 1), Boolean(traits & 2), traits >> 2];
    let paint = kind === 2 || kind === 3 ? PAINT.jit : PAINT.library;
    if (own) paint = PAINT.own;
    if (!named) paint = PAINT.unnamed;
    if (kind === 1) paint = PAINT.kernel;
    if (kind === 5) paint = PAINT.group;
    return { name, module, named, own, paint };
  }

  // The layout is in docs/stored-formats.md.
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
    const list = (item) => Array.from({ length: number() }, item);

    const tree = new Tree();
    text();
    const [, , period] = [number(), number(), number(), number()];
    [tree.samples[0], tree.weight[0]] = [number(), number()];
    const modules = list(() => decodeName(text()));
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

  // For a graph with no embedded profile. Boxes come callers first, and hold totals.
  function fromBoxes(boxes) {
    const tree = new Tree();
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

  // Copies a tree. `place(copy, node, placeOfParent)` gives each node's place, kept as `placeOf`.
  function derive(tree, place) {
    const copy = new Tree();
    copy.placeOf = new Int32Array(tree.parent.length);
    copy.count(0, tree, 0);
    for (let node = 1; node < tree.parent.length; node++) {
      copy.placeOf[node] = place(copy, node, copy.placeOf[tree.parent[node]]);
      copy.count(copy.placeOf[node], tree, node);
    }
    return copy.finish();
  }

  // The next two follow aggregate/view/simplify.c.
  function collapseLibraries(tree, functions) {
    const about = (node) => functions[tree.label[node] >> 1];
    const isLibrary = (node) => node > 0 && !about(node).own && about(node).paint !== PAINT.group;
    const ownBelow = new Uint8Array(tree.parent.length);
    const ownAbove = new Uint8Array(tree.parent.length);
    for (let node = tree.parent.length - 1; node > 0; node--) {
      ownBelow[tree.parent[node]] |= ownBelow[node] || about(node).own;
    }
    const slight = ownBelow[0] ? Math.floor(tree.total[0] / 100) : 0;
    return derive(tree, (copy, node, above) => {
      ownAbove[node] = ownAbove[tree.parent[node]] || about(node).own;
      const hidden =
        isLibrary(node) &&
        isLibrary(tree.parent[node]) &&
        (ownAbove[node] || ownBelow[node] || tree.total[node] < slight);
      return hidden ? above : copy.child(above, tree.label[node]);
    });
  }

  function foldRecursion(tree, functions) {
    const seen = new Uint8Array(functions.length);
    return derive(tree, (copy, node, above) => {
      const index = tree.label[node] >> 1;
      for (let at = seen[index] ? above : 0; at; at = functions[index].named ? copy.parent[at] : 0) {
        if (copy.label[at] >> 1 === index) return at;
      }
      seen[index] = 1;
      return copy.child(above, tree.label[node]);
    });
  }

  // The result's `placeOf` tells where each node of `tree` went.
  function simplify(tree, functions, modes) {
    let simple = modes.has("libraries") ? collapseLibraries(tree, functions) : null;
    if (modes.has("recursion")) {
      const first = simple?.placeOf;
      simple = foldRecursion(simple ?? tree, functions);
      if (first) simple.placeOf = first.map((node) => simple.placeOf[node]);
    }
    return simple;
  }

  // The stacks that `simple` shows through `target`, whole from that frame on, below its callers.
  function expand(tree, simple, target) {
    const copy = new Tree();
    const callers = [];
    for (let at = target; at; at = simple.parent[at]) callers.push(simple.label[at]);
    copy.focus = callers.reduceRight((above, label) => copy.child(above, label), 0);
    const inside = new Uint8Array(simple.parent.length);
    inside[target] = 1;
    for (let at = target + 1; at < inside.length; at++) inside[at] = inside[simple.parent[at]];
    const places = new Int32Array(tree.parent.length);
    let entries = 0;
    for (let node = 1; node < places.length; node++) {
      entries += simple.placeOf[node] === target && simple.placeOf[tree.parent[node]] !== target;
    }
    for (let node = 1; node < places.length; node++) {
      const above = places[tree.parent[node]];
      // Below the only place where the frame occurs, no two nodes can merge, and none need be looked up.
      if (above)
        places[node] = entries > 1 ? copy.child(above, tree.label[node]) : copy.add(above, tree.label[node]);
      else if (simple.placeOf[node] === target) places[node] = copy.focus;
      if (inside[simple.placeOf[node]]) copy.count(places[node], tree, node);
    }
    return copy.finish();
  }

  // Leaf first. A whole reversed tree is many times larger, so the lightest branches stay merged.
  function reverse(tree) {
    const copy = new Tree();
    const least = tree.total[0] / 20000;
    const leaves = tree.weight.flatMap((weight, node) => (weight ? [node] : []));
    const reached = Int32Array.from(tree.parent.keys());
    for (const work = [[0, leaves]]; work.length;) {
      const [place, members] = work.pop();
      const groups = new Map();
      for (const leaf of members) {
        const label = tree.label[reached[leaf]];
        if (!groups.has(label)) groups.set(label, []);
        groups.get(label).push(leaf);
        reached[leaf] = tree.parent[reached[leaf]];
      }
      for (const [label, group] of groups) {
        if (label >= 0 && group.reduce((sum, leaf) => sum + tree.weight[leaf], 0) >= least) {
          work.push([copy.add(place, label), group]);
        } else {
          group.forEach((leaf) => copy.count(place, tree, leaf));
        }
      }
    }
    return copy.finish();
  }

  // The weight of the stacks through `root` that hold a matching function from there on.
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

// The weights of the stacks that the reader has chosen. This touches no document.
/* exported ExplorerTotals */

/**
 * @typedef {object} Amount In a profile `a` is weight and `b` samples; in a comparison they are the
 * weights before and after.
 * @property {number} a
 * @property {number} b
 *
 * @typedef {{index: number, self: Amount, total: Amount, isExact: boolean}} FunctionRow
 */

class ExplorerTotals {
  /**
   * @param {PageEvent} event @param {PageState} state @param {boolean} isComparison
   * @param {ExplorerTotals} [earlier] Is taken apart, and must not be used afterwards.
   */
  constructor(event, state, isComparison, earlier) {
    this.event = event;
    this.isComparison = isComparison;
    this.side = state.side;
    this.hidden = state.hide;
    /** @type {string} */
    this.filters = [state.event, state.focus, state.hide].join(" ");
    const alike = earlier?.filters === this.filters ? earlier : undefined;
    /** @type {Uint8Array} */
    this.kept = alike?.kept ?? this.findFocused(state.focus);
    /** @type {Int32Array} */
    this.shown = alike?.shown ?? this.findShown(state.hide);
    // Large arrays are slow to get, and those of the earlier weights are no longer needed.
    /** @type {Float64Array[]} */
    this.arrays = alike?.arrays ?? [0, 1, 2, 3].map(() => new Float64Array(event.parent.length));
    this.selfA = this.arrays[0].fill(0);
    this.selfB = this.arrays[1].fill(0);
    this.addCells(state);
    this.totalA = this.addUp(this.selfA, this.arrays[2]);
    this.totalB = this.addUp(this.selfB, this.arrays[3]);
    this.whole = { a: this.totalA[0], b: this.totalB[0] };
    this.isFocused = state.focus.length > 0;
    this.isPart = this.isFocused || state.thread >= 0 || state.range.length > 0;
  }

  /** What a frame's width goes by. @param {number} a @param {number} b */
  width(a, b) {
    if (!this.isComparison || this.side === "before") return a;
    return this.side === "after" ? b : a + b;
  }

  /** By node: whether the function is at or above it. @param {number} index */
  findInside(index) {
    const { label, end } = this.event;
    const inside = new Uint8Array(label.length);
    for (let node = 1; node < label.length; node++) {
      if (label[node] >> 1 !== index) continue;
      inside.fill(1, node, end[node]);
      node = end[node] - 1;
    }
    return inside;
  }

  /** @param {number[]} focus */
  findFocused(focus) {
    const kept = new Uint8Array(this.event.label.length).fill(1);
    for (const index of focus) this.findInside(index).forEach((isInside, node) => (kept[node] &= isInside));
    return kept;
  }

  /** By node: itself, or the nearest above it if it is hidden. @param {number[]} hide */
  findShown(hide) {
    const { label, parent, functions } = this.event;
    const isHidden = new Uint8Array(functions.length);
    for (const index of hide) isHidden[index] = 1;
    const shown = new Int32Array(label.length);
    for (let node = 1; node < label.length; node++)
      shown[node] = isHidden[label[node] >> 1] ? shown[parent[node]] : node;
    return shown;
  }

  /** @param {Float64Array} self @param {Float64Array} total */
  addUp(self, total) {
    const { parent } = this.event;
    total.set(self);
    for (let node = parent.length - 1; node > 0; node--) total[parent[node]] += total[node];
    return total;
  }

  /** @param {PageState} state */
  addCells(state) {
    const { cells, bucketNs } = this.event;
    const { node, thread, bucket, samples, weight } = cells;
    const { kept, shown, selfA, selfB, isComparison } = this;
    const [from = 0, to = 2 ** 30] = state.range.map((ms) => Math.round((ms * 1e6) / bucketNs));
    const chosen = state.thread;
    for (let i = 0; i < node.length; i++) {
      if (bucket[i] < from || bucket[i] >= to || !kept[node[i]]) continue;
      const at = shown[node[i]];
      if (isComparison) {
        (thread[i] ? selfB : selfA)[at] += weight[i];
      } else if (chosen < 0 || thread[i] === chosen) {
        selfA[at] += weight[i];
        selfB[at] += samples[i];
      }
    }
  }

  /** The nodes that match and have no match above them. @param {(index: number) => boolean} matches */
  outermost(matches) {
    const { label, end } = this.event;
    const nodes = [];
    for (let node = 1; node < label.length; node++) {
      const isEmpty = !this.totalA[node] && !this.totalB[node];
      const isMatch = !isEmpty && this.shown[node] === node && matches(label[node] >> 1);
      if (isMatch) nodes.push(node);
      if (isMatch || isEmpty) node = end[node] - 1;
    }
    return nodes;
  }

  /**
   * Four numbers for each function: `a` and `b` of its self weight, and of its total. A stack counts once
   * in a total, however often the function recurs.
   */
  sumByFunction() {
    const { label, end, functions } = this.event;
    const { shown, selfA, selfB, totalA, totalB } = this;
    const sums = new Float64Array(4 * functions.length);
    const countedUntil = new Int32Array(functions.length);
    for (let node = 1; node < label.length; node++) {
      const isEmpty = totalA[node] + totalB[node] === 0;
      if (isEmpty) node = end[node] - 1;
      if (isEmpty || shown[node] !== node) continue;
      const index = label[node] >> 1;
      sums[4 * index] += selfA[node];
      sums[4 * index + 1] += selfB[node];
      if (node < countedUntil[index]) continue;
      countedUntil[index] = end[node];
      sums[4 * index + 2] += totalA[node];
      sums[4 * index + 3] += totalB[node];
    }
    return sums;
  }

  /** @returns {FunctionRow[]} */
  functionRows() {
    const { functions } = this.event;
    const sums = this.sumByFunction();
    const rows = [];
    for (let index = 0; index < functions.length; index++) {
      const self = { a: sums[4 * index], b: sums[4 * index + 1] };
      const total = { a: sums[4 * index + 2], b: sums[4 * index + 3] };
      const { exactTotal, isGroup } = functions[index];
      const isExact = !exactTotal || !this.isPart;
      const known = isExact && !this.hidden.includes(index) ? (exactTotal ?? total) : total;
      if (!isGroup && known.a + known.b) rows.push({ index, self, total: known, isExact });
    }
    return rows;
  }

  /**
   * By thread and then column, whatever the range: all weight, and that of the function.
   * @param {number} index @param {number} step Buckets in a column.
   */
  activity(index, step) {
    const { cells, threads, buckets, firstBucket } = this.event;
    const columns = Math.ceil((buckets - firstBucket) / step);
    const [all, chosen] = [0, 1].map(() => new Float64Array(threads.length * columns));
    const inside = this.findInside(index);
    for (let i = 0; i < cells.node.length; i++) {
      if (!this.kept[cells.node[i]]) continue;
      const at = cells.thread[i] * columns + Math.floor((cells.bucket[i] - firstBucket) / step);
      all[at] += cells.weight[i];
      if (inside[cells.node[i]]) chosen[at] += cells.weight[i];
    }
    return { all, chosen, columns };
  }
}

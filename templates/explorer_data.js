// Reads the page's profile, whose layout is in docs/stored-formats.md. This touches no document.
/* exported EXPLORER_MARK, EXPLORER_PAINT, explorerData */

/** As enum paint in render/graph/palette.h, and the first marks in render/page/events.h. */
const EXPLORER_PAINT = { own: 0, library: 1, kernel: 2, jit: 3, unnamed: 4, group: 5 };
const EXPLORER_MARK = { untested: 0, noise: 1, more: 2, less: 3 };

/**
 * @typedef {object} PageFunction
 * @property {string} name
 * @property {string} module
 * @property {boolean} isGroup A thread's frame, or the like.
 * @property {number} paint
 * @property {number} selfMark In a comparison, the index of the colour of its change; else 0.
 * @property {number} totalMark
 * @property {Amount} [exactTotal] In all of the event, where omitted frames would lower it.
 * @property {{place: string, self: number, total: number, source: string}[]} lines
 *
 * @typedef {object} PageEvent The stacks of one event. Node 0 is the top, and nodes are depth first.
 * @property {string} name
 * @property {string} unit
 * @property {PageFunction[]} functions Sorted by name.
 * @property {Int32Array} parent
 * @property {Int32Array} end By node: the first node that is not below it.
 * @property {Int32Array} label By node: its function's index, doubled, plus 1 if it is inlined.
 * @property {Float64Array} marks By node, as a function's.
 * @property {number} bucketNs 0 if times are not known.
 * @property {number} buckets
 * @property {number} firstBucket The first that has a sample, which with --time may be far from 0.
 * @property {number} weight Of all its stacks.
 * @property {string[]} threads In a comparison, the two sides.
 * @property {Record<"node" | "thread" | "bucket", Int32Array> & Record<"samples" | "weight", Float64Array>}
 *   cells
 */

const explorerData = (() => {
  const UNITS = ["events", "nanoseconds", "bytes", "samples", "unknown", "nanogcu"];
  const [PRUNED, UNIFORM] = [2, 4];
  const [NAMED, OWN] = [1, 2];
  const [KERNEL, JIT, INTERPRETED, GROUP] = [1, 2, 3, 5];

  class Reader {
    at = 0;

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
      this.bytes = bytes;
    }

    number() {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = this.bytes[this.at++];
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    }

    /** @template {Int32Array | Float64Array} T @param {T} values */
    fill(values) {
      for (let i = 0; i < values.length; i++) values[i] = this.number();
      return values;
    }

    /** @param {number} count */
    column(count) {
      return this.fill(new Float64Array(count));
    }

    /** @param {number} count */
    skip(count) {
      for (let left = count; left > 0 && this.at < this.bytes.length; this.at++)
        left -= Number(this.bytes[this.at] < 128);
    }

    raw(size = this.number()) {
      return this.bytes.subarray(this.at, (this.at += size));
    }

    /** @template T @param {() => T} item */
    list(item) {
      return Array.from({ length: this.number() }, item);
    }
  }

  const utf8 = new TextDecoder();

  /** Control characters are shown as their pictures, as in every output. @param {Uint8Array} bytes */
  const textOf = (bytes) =>
    utf8
      .decode(bytes)
      .replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (c) =>
        c < " " ? String.fromCharCode(0x2400 + c.charCodeAt(0)) : "\ufffd",
      );

  /** As paint_of() in render/graph/palette.c. @param {number} traits */
  function paintOf(traits) {
    const kind = traits >> 2;
    if (kind === GROUP) return EXPLORER_PAINT.group;
    if (kind === KERNEL) return EXPLORER_PAINT.kernel;
    if (!(traits & NAMED)) return EXPLORER_PAINT.unnamed;
    if (traits & OWN) return EXPLORER_PAINT.own;
    return kind === JIT || kind === INTERPRETED ? EXPLORER_PAINT.jit : EXPLORER_PAINT.library;
  }

  /** @param {Reader} reader @returns {PageFunction[]} */
  function readFunctions(reader) {
    const modules = ["", ...reader.list(() => textOf(reader.raw()))];
    let name = new Uint8Array(0);
    return reader.list(() => {
      const start = name.subarray(0, reader.number());
      const rest = reader.raw();
      name = new Uint8Array(start.length + rest.length);
      name.set(start);
      name.set(rest, start.length);
      const [module, traits] = [modules[reader.number()], reader.number()];
      const [paint, isGroup] = [paintOf(traits), traits >> 2 === GROUP];
      return { name: textOf(name), module, paint, isGroup, selfMark: 0, totalMark: 0, lines: [] };
    });
  }

  /** @param {Reader} reader @param {boolean} hasWeights */
  function readTree(reader, hasWeights) {
    const size = reader.number() + 1;
    const [parent, end, label] = [0, 1, 2].map(() => new Int32Array(size));
    for (let node = 1; node < size; node++) {
      let above = node - 1;
      for (let rise = reader.number(); rise > 0; rise--) above = parent[above];
      parent[node] = above;
    }
    label[0] = -1;
    for (let node = 1; node < size; node++) label[node] = reader.number();
    reader.skip((size - 1) * (hasWeights ? 2 : 1)); // The cells have the same, in more detail.
    for (let node = size - 1; node >= 0; node--) {
      end[node] ||= node + 1;
      if (node) end[parent[node]] ||= end[node];
    }
    return { parent, end, label };
  }

  /** @param {Reader} reader @returns {PageEvent["cells"]} */
  function readCells(reader) {
    const [count, period] = [reader.number(), reader.number()];
    const [node, thread, bucket] = [0, 1, 2].map(() => reader.fill(new Int32Array(count)));
    const samples = reader.column(count);
    const weight = period ? samples.map((value) => value * period) : reader.column(count);
    for (let i = 1; i < count; i++) {
      if (!node[i] && thread[i] === thread[i - 1]) bucket[i] += bucket[i - 1];
      node[i] += node[i - 1];
    }
    return { node, thread, bucket, samples, weight };
  }

  /** @param {Reader} reader @param {PageFunction[]} functions */
  function readLines(reader, functions) {
    const files = ["", ...reader.list(() => textOf(reader.raw()))];
    reader.list(() => {
      const [index, file, line, self, total] = reader.column(5);
      const place = file ? `${files[file]}:${line}` : "";
      functions[index].lines.push({ place, self, total, source: textOf(reader.raw()) });
    });
  }

  /** @param {Reader} reader @returns {PageEvent} */
  function readEvent(reader) {
    const name = textOf(reader.raw());
    const [unit, flags] = reader.column(6);
    const functions = readFunctions(reader);
    const tree = readTree(reader, !(flags & UNIFORM));
    const [bucketNs, buckets] = reader.column(2);
    const threads = reader.list(() => textOf(reader.raw()));
    const cells = readCells(reader);
    readLines(reader, functions);
    const marks = reader.column(reader.number());
    for (const about of functions.slice(0, reader.number())) {
      const [selfMark, totalMark, a, b] = reader.column(4);
      Object.assign(about, { selfMark, totalMark }, flags & PRUNED && a + b ? { exactTotal: { a, b } } : {});
    }
    const weight = cells.weight.reduce((sum, more) => sum + more, 0);
    const times = {
      bucketNs,
      buckets,
      firstBucket: cells.bucket.reduce((a, b) => Math.min(a, b), buckets - 1),
    };
    return { name, unit: UNITS[unit], functions, ...tree, marks, ...times, threads, cells, weight };
  }

  /** @param {string} base64 */
  async function decode(base64) {
    const binary = atob(base64);
    const packed = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
    const plain = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const reader = new Reader(new Uint8Array(await new Response(plain).arrayBuffer()));
    return reader.list(() => readEvent(reader));
  }

  return { decode };
})();

// The figures and colours of frames and functions. This touches no document.
/* global EXPLORER_MARK, EXPLORER_PAINT, figures */
/* exported ExplorerWords */

/**
 * @typedef {object} PageSettings render/page/explorer.c writes these.
 * @property {string[][]} palette For each paint its shades, the last of them for inlined frames.
 * @property {{name: string, fill: string, inlinedFill: string}[][]} modules By event: those with colours.
 * @property {string[]} [markColours] Of a comparison; the first is for what was not tested.
 * @property {number} scale By which the weights were multiplied, to be whole.
 * @property {string} leftOut
 * @property {boolean} icicle
 * @property {boolean} reverse
 */

class ExplorerWords {
  /** @param {PageSettings} settings @param {ExplorerTotals} totals @param {number} eventIndex */
  constructor(settings, totals, eventIndex) {
    this.settings = settings;
    this.totals = totals;
    this.modules = settings.modules[eventIndex];
  }

  /** @param {ExplorerFrame} frame */
  name(frame) {
    return frame.about?.name ?? "all";
  }

  /** @param {number} amount */
  weight(amount) {
    return figures.weight(Math.round(amount / this.settings.scale), this.totals.event.unit);
  }

  /** Of all that is chosen; in a comparison, of the base. @param {number} amount */
  share(amount) {
    return figures.percent(amount, this.totals.whole.a);
  }

  /** @param {Amount} amount */
  change({ a, b }) {
    if (a === b) return "0";
    const share = this.share(Math.abs(b - a));
    const small = `${((100 * Math.abs(b - a)) / this.totals.whole.a).toFixed(2)}%`;
    return (b > a ? "+" : "−") + (share.startsWith("<") ? small : share);
  }

  /** @param {Amount} amount */
  amount(amount) {
    const { a, b } = amount;
    const { isComparison, whole, event } = this.totals;
    if (isComparison) return `${this.change(amount)} (${this.weight(a)} → ${this.weight(b)})`;
    return `${this.share(a)} (${figures.tally(b, a, event.unit, whole.b > 0)})`;
  }

  /**
   * The test of a change holds only for the very stacks that were tested. Hiding moves self weight.
   * @param {PageFunction} about @param {boolean} isSelf
   */
  markOfFunction(about, isSelf) {
    if (this.totals.isFocused || (isSelf && this.totals.hidden.length)) return EXPLORER_MARK.untested;
    return isSelf ? about.selfMark : about.totalMark;
  }

  /** @param {ExplorerFrame} frame */
  markOf(frame) {
    const { event, totalA, totalB, isFocused, whole } = this.totals;
    const { about, parent, nodes } = frame;
    /** @param {ExplorerFrame | null} other */
    const isAll = (other) => other && !other.about && other.a === whole.a && other.b === whole.b;
    if (isFocused) return EXPLORER_MARK.untested;
    if (isAll(frame)) return event.marks[0];
    if (about && !parent) return this.markOfFunction(about, false);
    if (about && frame.leadsToCallers && isAll(parent)) return this.markOfFunction(about, true);
    const isOneNode = nodes.length === 1 && frame.a === totalA[nodes[0]] && frame.b === totalB[nodes[0]];
    return isOneNode ? event.marks[nodes[0]] : EXPLORER_MARK.untested;
  }

  /** Those of the marks, if frames are coloured by their change. */
  get markColours() {
    return this.totals.side === "difference" ? this.settings.markColours : undefined;
  }

  /** Its classes in explorer.css. @param {ExplorerFrame} frame */
  stylesOf(frame) {
    if (!this.markColours) return [];
    return [this.markOf(frame) === EXPLORER_MARK.untested && "untested", !frame.b && "gone"];
  }

  /** @param {ExplorerFrame} frame */
  describe(frame) {
    const verdict = this.totals.isComparison && ["not tested by itself", "within noise"][this.markOf(frame)];
    const remarks = [frame.about?.module, frame.isInlined && "inlined", verdict];
    return [this.amount(frame), this.name(frame), ...remarks.filter(Boolean)].join(" · ");
  }

  /** As render/graph/palette.c chooses it. @param {ExplorerFrame} frame */
  colour(frame) {
    const { palette } = this.settings;
    const { about } = frame;
    if (this.markColours) return this.markColours[this.markOf(frame)];
    if (!about) return palette[EXPLORER_PAINT.group][0];
    const { library, jit } = EXPLORER_PAINT;
    const goesByModule = this.modules.length > 0 && (about.paint === library || about.paint === jit);
    const module = goesByModule && this.modules.find(({ name }) => name === about.module);
    if (module) return frame.isInlined ? module.inlinedFill : module.fill;
    const shades = palette[goesByModule ? library : about.paint];
    let hash = 0;
    for (const c of about.name) hash = (hash * 31 + (c.codePointAt(0) ?? 0)) % 1009;
    return shades[frame.isInlined ? shades.length - 1 : hash % (shades.length - 1)];
  }

  /** @returns {string[][]} Each colour, what it stands for, and perhaps its class in explorer.css. */
  legend() {
    const { markColours } = this;
    if (markColours) {
      return [
        [markColours[EXPLORER_MARK.more], "more in head"],
        [markColours[EXPLORER_MARK.less], "less in head"],
        [markColours[EXPLORER_MARK.noise], "within noise"],
        [markColours[EXPLORER_MARK.untested], "not tested", "untested"],
      ];
    }
    const kinds = ["own code", this.modules.length ? "other modules" : "library", "kernel", "JIT", "unnamed"];
    const paints = new Set(this.totals.event.functions.map(({ paint }) => paint));
    if (this.modules.length) paints.delete(EXPLORER_PAINT.jit);
    const entries = this.modules.map(({ name, fill }) => [fill, name]);
    kinds.forEach(
      (kind, paint) => paints.has(paint) && entries.push([this.settings.palette[paint][0], kind]),
    );
    return entries;
  }
}

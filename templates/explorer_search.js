// What the search finds, in all of the tree and not only in what is drawn. This touches no document.
/* global figures */
/* exported ExplorerSearch */

class ExplorerSearch {
  /** By function; null if nothing is searched for. @type {Uint8Array | null} */
  matches = null;
  /** The outermost nodes that match, heaviest first. @type {number[]} */
  places = [];
  /** The index of the place that was last gone to. */
  current = -1;
  isValid = true;

  /**
   * With no search, the places are those of the selected function.
   * @param {ExplorerTotals} totals @param {PageState} state
   */
  constructor(totals, state) {
    this.totals = totals;
    try {
      const pattern = state.regex && new RegExp(state.search);
      /** @param {PageFunction} about */
      const test = ({ name }) => Number(pattern ? pattern.test(name) : name.includes(state.search));
      if (state.search) this.matches = Uint8Array.from(totals.event.functions, test);
    } catch {
      this.isValid = false;
    }
    const { matches } = this;
    if (matches || state.selected >= 0)
      this.places = this.find((index) => (matches ? matches[index] > 0 : index === state.selected));
  }

  /** @param {number} node */
  widthOf(node) {
    return this.totals.width(this.totals.totalA[node], this.totals.totalB[node]);
  }

  /** @param {(index: number) => boolean} isWanted */
  find(isWanted) {
    const nodes = this.totals.outermost(isWanted).filter((node) => this.widthOf(node) > 0);
    return nodes.sort((x, y) => this.widthOf(y) - this.widthOf(x));
  }

  /** @param {number} direction @returns {number | undefined} */
  step(direction) {
    const count = this.places.length;
    const next = this.current < 0 ? Math.min(direction, 0) : this.current + direction;
    return count ? this.places[(this.current = (next + count) % count)] : undefined;
  }

  describe() {
    if (!this.isValid) return "not a regular expression";
    const weight = this.places.reduce((sum, node) => sum + this.widthOf(node), 0);
    const { matches } = this;
    const lacksSome =
      matches && this.totals.event.functions.some(({ exactTotal }, index) => exactTotal && matches[index]);
    const matched = matches && `${lacksSome ? "≥" : ""}${figures.percent(weight, this.widthOf(0))} matched`;
    const place = this.current >= 0 && `${this.current + 1} of ${this.places.length}`;
    return [place, matched].filter(Boolean).join(" · ");
  }
}

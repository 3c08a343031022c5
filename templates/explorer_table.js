// The table of functions. It is one stop for the Tab key, and the arrow keys go through its rows.
/* global EXPLORER_MARK, EXPLORER_PAINT, explorerElements */
/* exported ExplorerTable */

/**
 * @typedef {object} PageColumn
 * @property {string} key
 * @property {string} title
 * @property {(row: FunctionRow) => number} value Larger values come first.
 * @property {(row: FunctionRow, words: ExplorerWords) => string} text
 */

class ExplorerTable {
  static MOST_ROWS = 60;
  /** @type {PageColumn[]} */
  static OF_PROFILE = [
    { key: "self", title: "Self", value: (row) => row.self.a, text: (row, words) => words.share(row.self.a) },
    {
      key: "total",
      title: "Total",
      value: (row) => row.total.a,
      text: (row, words) => (row.isExact ? "" : "≥") + words.share(row.total.a),
    },
  ];
  /** @type {PageColumn[]} */
  static OF_COMPARISON = /** @type {const} */ (["self", "total"]).map((key) => ({
    key,
    title: `Δ ${key}`,
    value: (row) => Math.abs(row[key].b - row[key].a),
    text: (row, words) => words.change(row[key]),
  }));
  /** The functions of the rows, in their order. @type {number[]} */
  listed = [];
  selected = -1;

  /**
   * @param {Element} parent
   * @param {(changes: Partial<PageState>) => void} change
   * @param {(index: number) => void} select
   */
  constructor(parent, change, select) {
    const { make, onKey } = explorerElements;
    this.change = change;
    this.select = select;
    this.element = make(parent, "div", { id: "table", tabindex: "0", "aria-label": "Functions" });
    const table = make(this.element, "table");
    this.head = make(make(table, "thead"), "tr");
    this.body = make(table, "tbody");
    this.rest = make(this.element, "p");
    /** @param {number} step */
    const move = (step) => select(this.listed[this.listed.indexOf(this.selected) + step] ?? this.selected);
    this.element.addEventListener("keydown", (event) =>
      onKey(event, { ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: () => select(-1) }),
    );
  }

  /** @param {PageColumn[]} columns @param {string} sort */
  drawHead(columns, sort) {
    const focused = Array.from(this.head.cells).findIndex((cell) => cell.contains(document.activeElement));
    this.head.replaceChildren();
    for (const { key, title } of [...columns, { key: "name", title: "Function" }]) {
      const cell = explorerElements.make(this.head, "th", key === "name" ? {} : { class: "number" });
      const flip = () => this.change({ sort: sort === key ? `-${key}` : key });
      const button = explorerElements.button(cell, title, `Sort by ${key}`, flip);
      if (sort.endsWith(key))
        cell.ariaSort = (sort === key) === (key === "name") ? "ascending" : "descending";
      if (cell.cellIndex === focused) button.focus();
    }
  }

  /** @param {FunctionRow} row @param {PageColumn[]} columns @param {ExplorerWords} words */
  drawRow(row, columns, words) {
    const { make } = explorerElements;
    const about = words.totals.event.functions[row.index];
    const element = make(this.body, "tr", { "aria-selected": `${row.index === this.selected}` });
    for (const column of columns) {
      const cell = make(element, "td", { class: "number" }, column.text(row, words));
      const mark = words.markOfFunction(about, column.key === "self");
      const colour = mark > EXPLORER_MARK.noise && words.settings.markColours?.[mark];
      if (colour) cell.style.setProperty("--fill", colour);
      cell.classList.toggle("marked", Boolean(colour));
    }
    const name = make(element, "td", { title: `${about.name} ${about.module}` });
    make(name, "code", about.paint === EXPLORER_PAINT.own ? { class: "own" } : {}, about.name);
    make(name, "small", {}, about.module);
    element.addEventListener("click", () => this.select(row.index === this.selected ? -1 : row.index));
    return element;
  }

  /** @param {FunctionRow[]} rows @param {ExplorerWords} words @param {PageState} state */
  draw(rows, words, state) {
    const columns = words.totals.isComparison ? ExplorerTable.OF_COMPARISON : ExplorerTable.OF_PROFILE;
    const value = columns.find(({ key }) => state.sort.endsWith(key))?.value ?? ((row) => -row.index);
    const sign = state.sort.startsWith("-") ? -1 : 1;
    const sorted = rows.slice().sort((x, y) => sign * (value(y) - value(x) || y.total.a - x.total.a));
    const shown = sorted.filter(
      (row, rank) => rank < ExplorerTable.MOST_ROWS || row.index === state.selected,
    );
    const isNew = this.selected !== state.selected;
    this.selected = state.selected;
    this.listed = shown.map(({ index }) => index);
    this.element.classList.toggle("changes", words.totals.isComparison);
    this.drawHead(columns, state.sort);
    this.body.replaceChildren();
    const chosen = shown.map((row) => this.drawRow(row, columns, words))[this.listed.indexOf(state.selected)];
    const more = (sorted.length - shown.length).toLocaleString("en-US");
    this.rest.textContent =
      sorted.length > shown.length ? `${more} more functions; the search finds any.` : "";
    if (!sorted.length) this.rest.textContent = "No functions.";
    if (isNew && chosen) this.reveal(chosen);
  }

  /** @param {HTMLElement} row */
  reveal(row) {
    const { scrollTop, clientHeight } = this.element;
    const top = row.offsetTop - this.head.offsetHeight;
    if (top < scrollTop || top > scrollTop + clientHeight - 3 * row.offsetHeight)
      this.element.scrollTop = top;
  }
}

// The selected function: its figures, its callers and callees as two small graphs, and its lines.
/* global ExplorerFrame, ExplorerGraph, explorerElements, figures */
/* exported ExplorerDetail */

class ExplorerDetail {
  static MOST_LINES = 60;
  selected = -1;

  /**
   * @param {Element} parent
   * @param {(filter: "focus" | "hide", index: number) => void} filter
   * @param {(index: number) => void} select
   * @param {(frame: ExplorerFrame) => void} point
   */
  constructor(parent, filter, select, point) {
    const { make, button } = explorerElements;
    this.element = make(parent, "section", { id: "detail" });
    const heading = make(this.element, "div", { class: "heading" });
    this.name = make(heading, "code");
    button(heading, "Focus", "Keep only the stacks through it", () => filter("focus", this.selected));
    button(heading, "Hide", "Remove its frames", () => filter("hide", this.selected));
    button(heading, "✕", "Select nothing", () => select(-1));
    this.figures = make(this.element, "p", { id: "figures" });
    make(this.element, "h3", {}, "Callers");
    this.callers = new ExplorerGraph(this.element, "callers", false);
    make(this.element, "h3", {}, "Callees");
    this.callees = new ExplorerGraph(this.element, "callees", true);
    this.linesHeading = make(this.element, "h3");
    this.lines = make(this.element, "table", { id: "lines" });
    for (const graph of [this.callers, this.callees]) {
      graph.on("click", ({ about, index }) => about?.isGroup || select(index));
      graph.on("mouseover", point);
    }
  }

  /** Lines are stored for the whole recording. @param {PageEvent} event @param {boolean} isPart */
  drawLines(event, isPart) {
    const { make } = explorerElements;
    const all = event.functions[this.selected].lines;
    const least = all.map(({ total }) => total).sort((a, b) => b - a)[ExplorerDetail.MOST_LINES - 1] ?? 0;
    const lines = all.some(({ place }) => place) ? all.filter(({ total }) => total >= least) : [];
    const heading = isPart ? "Lines, in the whole recording" : "Lines";
    this.linesHeading.textContent = lines.length ? heading : "Its lines are not known";
    this.lines.replaceChildren();
    if (!lines.length) return;
    const head = make(this.lines, "tr");
    for (const title of ["Self", "Total"]) make(head, "th", { class: "number" }, title);
    make(head, "th", {}, all.length > lines.length ? `Line (the heaviest of ${all.length})` : "Line");
    for (const { place, self, total, source } of lines) {
      const row = make(this.lines, "tr");
      for (const weight of [self, total])
        make(row, "td", { class: "number" }, figures.percent(weight, event.weight));
      const cell = make(row, "td", { title: `${place}\n${source}`.trim() });
      make(cell, source ? "small" : "code", {}, place.slice(place.lastIndexOf("/") + 1) || "(no line)");
      if (source) make(cell, "code", {}, source);
    }
  }

  /** @param {FunctionRow[]} rows @param {ExplorerWords} words @param {PageState} state */
  draw(rows, words, state) {
    const { totals } = words;
    const about = totals.event.functions[(this.selected = state.selected)];
    this.element.hidden = !about;
    if (!about) return;
    const nothing = { self: { a: 0, b: 0 }, total: { a: 0, b: 0 }, isExact: true };
    const { self, total, isExact } = rows.find(({ index }) => index === state.selected) ?? nothing;
    this.name.textContent = about.name;
    const parts = [
      `Total ${isExact ? "" : "at least "}${words.amount(total)}`,
      `self ${words.amount(self)}`,
      about.module,
    ];
    this.figures.textContent = parts.filter(Boolean).join(" · ");
    const nodes = totals.outermost((index) => index === state.selected);
    for (const graph of [this.callers, this.callees]) {
      const zoomed = ExplorerFrame.of(totals, nodes, graph === this.callers);
      graph.element.hidden = !zoomed.width;
      if (zoomed.width) graph.draw({ zoomed, words, selected: state.selected, matches: null, cursor: null });
    }
    const isPart = totals.isPart || state.hide.length > 0;
    this.linesHeading.hidden = totals.isComparison;
    this.drawLines(totals.event, isPart);
  }
}

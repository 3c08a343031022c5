// Holds the explorer's state, and has every part redrawn when it changes.
/* global ExplorerDetail, ExplorerFrame, ExplorerGraph, ExplorerSearch, ExplorerStrip, ExplorerTable */
/* global ExplorerToolbar, ExplorerTotals, ExplorerWords, explorerAddress, explorerElements */
/* exported ExplorerController */

class ExplorerController {
  static HELP = "Click to select, double-click to zoom. Keys: arrows, Enter, Backspace, / and n.";
  /** A frame that is gone to is zoomed until it is this wide, in pixels. */
  static LEGIBLE = 40;
  /** The frame that is marked. @type {ExplorerFrame | null} */
  cursor = null;

  /** @param {HTMLElement} root @param {PageEvent[]} events @param {PageSettings} settings */
  constructor(root, events, settings) {
    const { make } = explorerElements;
    this.events = events;
    this.settings = settings;
    // The time on a CPU comes with no stacks, and would make a graph of two rows.
    const withStacks = events.filter(({ functions }) => functions.some(({ isGroup }) => !isGroup));
    const isBest = (/** @type {PageEvent} */ one) => one === events[0] || one.name === "off-cpu";
    const event = events.indexOf(withStacks.find(isBest) ?? withStacks[0]);
    this.defaults = { ...explorerAddress.defaults(), event: Math.max(event, 0), up: settings.reverse };
    this.state = this.readAddress();
    this.view = this.look();
    this.restoreCursor();
    const [change, select] = [this.change.bind(this), this.select.bind(this)];
    this.toolbar = new ExplorerToolbar(root, events, change, (direction) => this.step(direction));
    this.strip = new ExplorerStrip(root, change);
    const panes = make(root, "div", { id: "panes" });
    const [left, right] = [make(panes, "div"), make(panes, "aside")];
    this.graph = new ExplorerGraph(left, "graph", settings.icicle);
    this.status = make(left, "p", { id: "status" });
    this.legend = make(left, "p", { id: "legend" });
    this.table = new ExplorerTable(right, change, select);
    this.detail = new ExplorerDetail(right, this.filter.bind(this), select, this.point.bind(this));
  }

  /** An address may have been edited, or be that of another page. */
  readAddress() {
    const state = explorerAddress.read(this.defaults);
    if (!this.events[state.event]) state.event = this.defaults.event;
    const { threads, functions } = this.events[state.event];
    if (!threads[state.thread]) state.thread = -1;
    for (const filter of /** @type {const} */ (["focus", "hide"]))
      state[filter] = state[filter].filter((index) => functions[index]);
    return { ...state, range: this.wholeBuckets(state) };
  }

  /** The range that can be shown for the one that was asked for. @param {PageState} state */
  wholeBuckets({ event, range }) {
    const ms = this.events[event].bucketNs / 1e6;
    if (!ms || range.length !== 2) return [];
    return [Math.floor(range[0] / ms) * ms, Math.ceil(range[1] / ms) * ms];
  }

  restoreCursor() {
    const { at } = this.state;
    const frame = this.view.leaves.follow(at);
    this.cursor = at.length && frame.row === at.length ? frame : null;
    this.view.search.current = this.cursor ? this.view.search.places.indexOf(frame.nodes[0]) : -1;
  }

  /** Shows what the address says, as after Back. */
  followAddress() {
    this.show(this.readAddress(), true);
    if (this.cursor) this.graph.reveal(this.cursor.row, false);
  }

  /** Works out what follows from the filters. */
  look(/** @type {ExplorerTotals | undefined} */ earlier = undefined) {
    const { state, settings } = this;
    const totals = new ExplorerTotals(
      this.events[state.event],
      state,
      Boolean(settings.markColours),
      earlier,
    );
    const words = new ExplorerWords(settings, totals, state.event);
    const [root, search] = [ExplorerFrame.of(totals, [0], false), new ExplorerSearch(totals, state)];
    const leaves = state.up ? root.follow(state.zoom).reversed() : root;
    return { totals, words, root, leaves, search, rows: totals.functionRows() };
  }

  get zoomed() {
    const { state, view } = this;
    return state.up ? view.leaves.follow(state.upZoom) : view.root.follow(state.zoom);
  }

  /** The table and the detail take longest, and a zoom leaves them as they are. */
  draw(keepsTables = false) {
    const { state, cursor, zoomed } = this;
    const { totals, words, rows, search } = this.view;
    const { matches } = search;
    document.documentElement.dataset.theme = state.theme;
    this.toolbar.draw(totals, state, this.view.root.follow(state.zoom));
    this.toolbar.matched.textContent = search.describe();
    this.strip.draw(totals, state);
    this.legend.replaceChildren();
    for (const [colour, name, style = ""] of words.legend())
      explorerElements.make(this.legend, "span", { class: style }, name).style.setProperty("--fill", colour);
    if (totals.isComparison) explorerElements.make(this.legend, "em", {}, "Figures are of the mean run. ");
    if (this.settings.leftOut) explorerElements.make(this.legend, "em", {}, this.settings.leftOut);
    if (!keepsTables) {
      this.detail.draw(rows, words, state);
      this.table.draw(matches ? rows.filter(({ index }) => matches[index]) : rows, words, state);
    }
    this.graph.draw({ zoomed, words, selected: state.selected, matches, cursor });
    this.point(cursor);
  }

  /** @param {ExplorerFrame | null} frame */
  point(frame) {
    const { words, totals } = this.view;
    const lacksSome = this.state.focus.some((index) => totals.event.functions[index].exactTotal);
    const remark = lacksSome ? "Stacks in which its frame was omitted are missing." : ExplorerController.HELP;
    const all = this.view.root.width ? `${words.amount(totals.whole)} · ${remark}` : "No samples.";
    this.status.textContent = frame ? words.describe(frame) : all;
  }

  /** @param {PageState} state */
  show(state, isFromAddress = false) {
    const [before, view] = [this.state, this.view];
    /** @param {(keyof PageState)[]} keys */
    const differ = (...keys) => keys.some((key) => `${state[key]}` !== `${before[key]}`);
    this.state = state;
    if (differ("event", "thread", "range", "focus", "hide", "side", "up") || (state.up && differ("zoom"))) {
      this.view = this.look(this.view.totals);
      this.cursor = null;
    } else if (differ("search", "regex") || (!state.search && differ("selected"))) {
      this.view.search = new ExplorerSearch(this.view.totals, state);
    }
    if (isFromAddress) this.restoreCursor();
    this.draw(view === this.view && !differ("selected", "search", "regex", "sort"));
    if (differ("event", "zoom", "up", "upZoom", "hide")) this.graph.reveal(this.zoomed.row, true);
  }

  /** Only a final change is a step in the browser's history. @param {Partial<PageState>} changes */
  change(changes, isFinal = true) {
    const { range, search, regex, theme, up, sort } = this.state;
    // Functions and threads are numbered for each event. A new search leaves no row lit.
    const isOtherEvent = (changes.event ?? this.state.event) !== this.state.event;
    const kept = isOtherEvent ? { ...this.defaults, range, search, regex, theme, up, sort } : this.state;
    const state = { ...kept, ...(changes.search ? { selected: -1 } : {}), ...changes };
    this.show({ ...state, range: this.wholeBuckets(state) });
    this.state.at = this.cursor?.path ?? [];
    if (isFinal || !changes.range)
      explorerAddress.write(this.state, this.defaults, isFinal ? "pushState" : "replaceState");
  }

  /** @param {"focus" | "hide"} filter @param {number} index */
  filter(filter, index) {
    const list = [...new Set([...this.state[filter], index])];
    const zoom = this.state.zoom.filter((label) => filter === "focus" || label >> 1 !== index);
    this.change({ [filter]: list, zoom, upZoom: [], selected: filter === "hide" ? -1 : index });
  }

  /** @param {ExplorerFrame} frame */
  zoomTo(frame) {
    this.change(this.state.up ? { upZoom: frame.path } : { zoom: frame.path });
  }

  /** @param {ExplorerFrame} frame */
  moveCursor(frame) {
    this.cursor = frame;
    this.change({ selected: frame.about?.isGroup ? -1 : frame.index }, false);
    this.graph.reveal(frame.row, false);
  }

  /**
   * Brings a node into view, and zooms no further than it takes to be legible.
   * @param {number} node @param {Partial<PageState>} changes
   */
  goTo(node, changes) {
    if (this.state.up) this.change({ up: false }, false);
    const { shown, event } = this.view.totals;
    /** @type {number[]} */
    const path = [];
    for (let at = node; at; at = shown[event.parent[at]]) path.push(event.label[at]);
    const frame = this.view.root.follow(path.reverse());
    const widest = (frame.width * this.graph.element.clientWidth) / ExplorerController.LEGIBLE;
    const isInZoom = this.state.zoom.every((label, row) => label === path[row]);
    let zoomed = frame;
    while (zoomed.parent && zoomed.parent.width <= widest && !(isInZoom && zoomed === this.zoomed))
      zoomed = zoomed.parent;
    this.cursor = frame;
    this.change({ ...changes, zoom: zoomed.path });
    this.graph.reveal(frame.row, false);
  }

  /** @param {number} index */
  select(index) {
    const [node] = this.state.up ? [] : this.view.search.find((other) => other === index);
    this.cursor = null;
    if (node) this.goTo(node, { selected: index });
    else this.change({ selected: index });
  }

  /**
   * The headline is about all of the first event, so no filter may hide what it names.
   * @param {Partial<PageState>} changes
   */
  showFromHeadline(changes) {
    this.change({ event: 0, thread: -1, focus: [], hide: [], zoom: [], upZoom: [], ...changes }, false);
    this.graph.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} direction */
  step(direction) {
    if (this.state.up) this.change({ up: false }, false);
    const node = this.view.search.step(direction);
    if (node) this.goTo(node, {});
  }
}

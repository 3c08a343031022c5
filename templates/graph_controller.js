// What a user can do with the graph. Each action changes the view, the search or the selection, and
// brings the picture and the address up to date.
/* global GraphView, GraphFrames, GraphHeader, GraphToolbar, GraphSearch, GraphViewport */
/* global graphElements, graphLayout, graphWords, graphAddress */
/* exported GraphController */
class GraphController {
  /** @type {GraphQuery} */
  query = { text: "", isRegex: false };
  /** @type {GraphBox | undefined} */
  selected;
  /** @type {GraphBox[]} */
  #boxes = [];
  /** @type {GraphBox[]} Widest first. */
  #matches = [];
  #found;

  /** @param {Element} svg @param {GraphProfile} profile */
  constructor(svg, profile) {
    this.svg = svg;
    this.view = new GraphView(profile);
    this.frames = new GraphFrames(svg, this.view);
    const header = graphElements.find(svg, "header");
    this.toolbar = new GraphToolbar(header, profile);
    this.header = new GraphHeader(header, profile);
    this.viewport = new GraphViewport(svg, header, this.frames, profile);
    this.#found = new GraphSearch(this.view, this.query);
  }

  draw() {
    const { view, selected } = this;
    this.#boxes = graphLayout.boxes(view, this.viewport.width - 2 * view.profile.settings.geometry.margin);
    this.frames.draw(this.#boxes);
    this.toolbar.showView(view);
    this.#highlight();
    this.#select(this.#boxes.find((box) => box.node === selected?.node));
  }

  #highlight() {
    const found = (this.#found = new GraphSearch(this.view, this.query));
    this.#matches = [];
    for (const box of this.#boxes) {
      const isMatch = !box.isCaller && found.finds(box.node);
      this.frames.markMatch(box, isMatch, Boolean(found.hiddenIn(box.node)));
      if (isMatch) this.#matches.push(box);
    }
    this.#matches.sort((a, b) => b.width - a.width);
    this.frames.group.classList.toggle("searching", found.isActive);
    this.toolbar.showSearch(this.query, found);
    // With no profile nothing can be brought back, so the file's own notice stays true.
    if (this.view.profile.isEmbedded) this.header.setNotice(graphWords.notice(this.view, this.#boxes, found));
  }

  /** @param {GraphBox | undefined} box */
  #select(box) {
    if (this.selected) this.frames.elements.get(this.selected)?.classList.remove("selected");
    this.selected = box;
    if (box) this.frames.elements.get(box)?.classList.add("selected");
    this.toolbar.showPosition(box ? this.#matches.indexOf(box) : -1, this.#matches.length);
    this.#fitHeader();
    this.pointAt(undefined);
  }

  #fitHeader() {
    const { width } = this.viewport;
    this.header.layOut(width, this.toolbar.layOut(width));
    this.viewport.resize(this.header.height);
  }

  /** @param {GraphBox | undefined} box */
  #reveal(box) {
    if (!box) return;
    this.#select(box);
    this.viewport.reveal(box);
  }

  #revealZoom() {
    this.viewport.showRoot();
    this.#reveal(this.#zoomedBox());
  }

  #zoomedBox() {
    return this.#boxes.find((box) => box.node === this.view.state.zoom);
  }

  /** @param {GraphBox | undefined} box With none, the selected frame is described. */
  pointAt(box) {
    const described = box ?? this.selected;
    const details = described && graphWords.details(this.view, described, this.#found);
    this.header.showDetails(details);
    if (box && details) this.frames.setTooltip(box, [...details.names, ...details.amounts].join("\n"));
  }

  /** @param {Partial<GraphState>} changes */
  #show(changes) {
    this.view.change(changes);
    this.selected = undefined; // Its number may mean another frame now.
    this.draw();
  }

  followAddress() {
    const { state, query } = graphAddress.read();
    this.query = query;
    this.#show(state);
    // An address that names no view may name another part of a page, which must stay in the window.
    if (graphAddress.namesView(this.view.state)) this.#revealZoom();
  }

  /** @param {Partial<GraphState>} changes */
  change(changes) {
    this.#show(changes);
    graphAddress.write("pushState", this.view.state, this.query);
    this.#revealZoom();
  }

  /** @param {number} node */
  zoomTo(node) {
    this.change(this.view.changesToZoom(node));
  }

  /** @param {Partial<GraphQuery>} changes */
  search(changes) {
    Object.assign(this.query, changes);
    this.#highlight();
    this.#select(undefined); // So that stepping starts from the widest match.
    graphAddress.write("replaceState", this.view.state, this.query);
  }

  /** @param {1 | -1} direction */
  stepMatch(direction) {
    const matches = this.#matches;
    if (!matches.length) {
      const undrawn = this.#found.heaviest();
      if (undrawn) this.zoomTo(undrawn);
      return;
    }
    const at = matches.findIndex((box) => box === this.selected);
    this.#reveal(matches.at(at < 0 ? Math.min(direction, 0) : (at + direction) % matches.length));
  }

  /** @param {number} across @param {number} deeper */
  move(across, deeper) {
    const from = this.selected;
    this.#reveal(from ? graphLayout.neighbour(this.#boxes, from, across, deeper) : this.#zoomedBox());
  }
}

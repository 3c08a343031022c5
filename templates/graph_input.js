// Turns clicks, keys and the window's events into the controller's actions.
/* exported graphInput */

/** @typedef {Record<string, (() => unknown) | undefined>} GraphKeys */

const graphInput = (() => {
  const UNZOOMED = { opened: 0, within: 0, zoom: 0 };

  /** @param {GraphController} graph */
  function listenToToolbar(graph) {
    const { toolbar, view } = graph;
    toolbar.search.oninput = () => graph.search({ text: toolbar.search.value });
    toolbar.regex.onclick = () => graph.search({ isRegex: !graph.query.isRegex });
    toolbar.previous.onclick = () => graph.stepMatch(-1);
    toolbar.next.onclick = () => graph.stepMatch(1);
    toolbar.all.onclick = () => graph.change({ ...UNZOOMED, all: !view.state.all });
    toolbar.flip.onclick = () => graph.change(view.changesToFlip());
    toolbar.reset.onclick = () => graph.change(UNZOOMED);
  }

  /** @param {GraphController} graph */
  function listenToPointer(graph) {
    const { frames } = graph;
    frames.group.addEventListener("click", (event) => {
      const box = frames.boxAt(event);
      if (box) graph.zoomTo(box.node);
    });
    frames.group.addEventListener("mouseover", (event) => graph.pointAt(frames.boxAt(event)));
    frames.group.addEventListener("mouseout", () => graph.pointAt(undefined));
  }

  /** @param {GraphController} graph @param {KeyboardEvent} event @returns {GraphKeys} */
  const typingKeys = (graph, event) => ({
    Enter: () => graph.stepMatch(event.shiftKey ? -1 : 1),
    Escape: () => graph.toolbar.search.blur(),
  });

  /** @param {GraphController} graph @returns {GraphKeys} */
  function browsingKeys(graph) {
    const { state, tree, profile, isZoomed } = graph.view;
    const up = profile.settings.modes.icicle ? -1 : 1;
    const reset = () => graph.change(UNZOOMED);
    return {
      ArrowLeft: () => graph.move(-1, 0),
      ArrowRight: () => graph.move(1, 0),
      ArrowUp: () => graph.move(0, up),
      ArrowDown: () => graph.move(0, -up),
      Enter: () => graph.selected && graph.zoomTo(graph.selected.node),
      Backspace: () => isZoomed && (state.zoom ? graph.zoomTo(tree.parent[state.zoom]) : reset()),
      Escape: () => (isZoomed ? reset() : graph.search({ text: "" })),
      "/": () => graph.toolbar.search.focus(),
      n: () => graph.stepMatch(1),
      N: () => graph.stepMatch(-1),
    };
  }

  /** @param {GraphController} graph @param {Event} event */
  function onKey(graph, event) {
    if (!(event instanceof KeyboardEvent) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.target instanceof HTMLButtonElement) return;
    const keys = event.target === graph.toolbar.search ? typingKeys(graph, event) : browsingKeys(graph);
    const action = keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** @param {GraphController} graph */
  function listen(graph) {
    const { svg } = graph;
    listenToToolbar(graph);
    listenToPointer(graph);
    // Within a page, the graph takes keys only while it has the focus.
    const isStandalone = svg === document.documentElement;
    if (!isStandalone) svg.setAttribute("tabindex", "0");
    (isStandalone ? window : svg).addEventListener("keydown", (event) => onKey(graph, event));
    // A page sends this, with a regular expression as its detail.
    svg.addEventListener("search", (event) => {
      if (!(event instanceof CustomEvent)) return;
      graph.search({ text: event.detail ?? "", isRegex: Boolean(event.detail) });
    });
    addEventListener("popstate", () => graph.followAddress());
    addEventListener("resize", () => graph.draw());
    addEventListener("scroll", () => graph.viewport.pinHeader());
  }

  return { listen };
})();

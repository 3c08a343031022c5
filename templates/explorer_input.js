// What the mouse, the keys and the window do to the explorer.
/* global explorerAddress, explorerElements */
/* exported explorerInput */

/** @param {ExplorerController} explorer @param {HTMLElement} root */
function explorerInput(explorer, root) {
  const { graph, toolbar } = explorer;
  const { onKey } = explorerElements;
  /** @param {number} across @param {number} deeper */
  const move = (across, deeper) => {
    const frame = explorer.cursor ? graph.neighbour(explorer.cursor, across, deeper) : explorer.zoomed;
    if (frame) explorer.moveCursor(frame);
  };
  const upward = graph.growsDown ? -1 : 1;
  const inGraph = {
    ArrowLeft: () => move(-1, 0),
    ArrowRight: () => move(1, 0),
    ArrowUp: () => move(0, upward),
    ArrowDown: () => move(0, -upward),
    Enter: () => explorer.cursor && explorer.zoomTo(explorer.cursor),
    Backspace: () => explorer.zoomed.parent && explorer.zoomTo(explorer.zoomed.parent),
    Escape: () =>
      explorer.change(explorer.zoomed.parent ? { zoom: [], upZoom: [] } : { search: "", selected: -1 }),
  };
  const anywhere = {
    "/": () => {
      toolbar.search.focus();
      toolbar.search.select();
    },
    n: () => explorer.step(1),
    N: () => explorer.step(-1),
  };

  graph.element.tabIndex = 0;
  graph.element.ariaLabel = "Flame graph";
  graph.element.addEventListener("keydown", (event) => onKey(event, inGraph));
  toolbar.search.addEventListener("keydown", (event) => {
    event.stopPropagation();
    onKey(event, {
      Enter: () => explorer.step(event.shiftKey ? -1 : 1),
      Escape: () => graph.element.focus(),
    });
  });
  // A chip is gone once it is pressed, and the keys would have nowhere to go.
  toolbar.chips.addEventListener("click", () => graph.element.focus({ preventScroll: true }));
  window.addEventListener("keydown", (event) => onKey(event, anywhere));

  // The first click redraws the frames, so the browser would see no double click on one of them.
  /** @type {ExplorerFrame | undefined} */
  let clicked;
  graph.element.addEventListener("click", (event) => {
    const frame = event.detail > 1 ? clicked : graph.frames.get(event.target ?? root);
    if (!(clicked = frame)) return;
    if (event.detail > 1 || clicked.row < explorer.zoomed.row) explorer.zoomTo(clicked);
    else explorer.moveCursor(clicked);
  });
  graph.on("mouseover", (frame) => explorer.point(frame));
  graph.element.addEventListener("mouseleave", () => explorer.point(explorer.cursor));

  explorerAddress.owner.addEventListener("popstate", () => explorer.followAddress());
  window.addEventListener("resize", () => explorer.draw());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => explorer.draw());
}

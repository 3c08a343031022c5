// A suite's page has each graph in a frame, which grows and shrinks with it.
for (const frame of document.querySelectorAll("iframe[srcdoc]")) {
  const follow = () => {
    const { body } = frame.contentDocument;
    if (!body?.firstChild) return;
    new ResizeObserver(() => (frame.height = Math.ceil(body.getBoundingClientRect().height))).observe(body);
  };
  frame.addEventListener("load", follow);
  follow();
}

// The function table below the graph: a heading sorts it, and a row highlights its function.
(() => {
  "use strict";
  const table = document.querySelector("#functions table");
  if (!table) return;
  const body = table.tBodies[0];
  const headings = Array.from(table.tHead.rows[0].cells);

  function sortBy(heading) {
    const isNumber = heading.classList.contains("number");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const key = (row) => {
      const cell = row.cells[heading.cellIndex];
      return isNumber ? Number(cell.querySelector("data").value) : cell.textContent;
    };
    const rows = Array.from(body.rows, (row) => [key(row), row]);
    rows.sort(([a], [b]) => ((a > b) - (a < b)) * (descending ? -1 : 1));
    body.append(...rows.map(([, row]) => row));
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
  }

  function choose(row) {
    const previous = body.querySelector(".chosen");
    previous?.classList.remove("chosen");
    row.classList.toggle("chosen", row !== previous);
    const name = row.querySelector("code").textContent.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const detail = row === previous ? "" : `^${name}$`;
    document.getElementById("flamefold").dispatchEvent(new CustomEvent("search", { detail }));
  }

  function onActivate(element, action) {
    element.tabIndex = 0;
    element.addEventListener("click", () => action(element));
    element.addEventListener("keydown", (event) => event.key === "Enter" && action(element));
  }
  for (const heading of headings) onActivate(heading, sortBy);
  for (const row of body.rows) onActivate(row, choose);
})();

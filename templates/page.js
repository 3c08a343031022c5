// What every page does, besides its explorer. All of it works without this script too.
(() => {
  "use strict";

  /** A suite's page has each graph in a frame, which follows its height. @param {HTMLIFrameElement} frame */
  function followHeight(frame) {
    const follow = () => {
      const body = frame.contentDocument?.body;
      if (!body?.firstChild) return;
      const resize = () => (frame.height = `${Math.ceil(body.getBoundingClientRect().height)}`);
      new ResizeObserver(resize).observe(body);
    };
    frame.addEventListener("load", follow);
    follow();
  }

  /** @type {Record<string, number | undefined>} */
  const FACTORS = {
    ...{ µs: 1e3, ms: 1e6, s: 1e9, k: 1e3, M: 1e6, G: 1e9, T: 1e12 },
    ...{ KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40, µGCU: 1e3, mGCU: 1e6, GCU: 1e9 },
  };

  /** The number in a figure such as "1,200", "-3.5 MiB" or "<0.1%". @param {HTMLTableCellElement} cell */
  function valueOf(cell) {
    const figure = (cell.textContent ?? "").replaceAll(",", "").match(/(-?[\d.]+) ?([\p{L}]*)/u);
    return figure ? Number(figure[1]) * (FACTORS[figure[2]] ?? 1) : -Infinity;
  }

  /** @param {HTMLTableElement} table @param {HTMLTableCellElement} heading */
  function sortBy(table, heading) {
    const isNumber = heading.classList.contains("number");
    const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const rows = Array.from(table.tBodies[0].rows, (row) => {
      const cell = row.cells[heading.cellIndex];
      const exact = cell.querySelector("data")?.value;
      return { row, key: isNumber ? Number(exact ?? valueOf(cell)) : (cell.textContent ?? "") };
    });
    rows.sort((a, b) => (Number(a.key > b.key) - Number(a.key < b.key)) * (isDescending ? -1 : 1));
    table.tBodies[0].append(...rows.map(({ row }) => row));
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = isDescending ? "descending" : "ascending";
  }

  /** @param {HTMLTableElement} table */
  function makeSortable(table) {
    for (const heading of table.tHead?.querySelectorAll("th") ?? []) {
      if (!heading.textContent || table.tBodies[0].rows.length < 2) continue;
      heading.tabIndex = 0;
      heading.addEventListener("click", () => sortBy(table, heading));
      heading.addEventListener("keydown", (event) => event.key === "Enter" && sortBy(table, heading));
    }
  }

  /** Where the page has an SVG in place of the explorer, a row searches that. @param {Event} event */
  function searchForRow({ target }) {
    const name = target instanceof Element && target.closest("tr")?.querySelector("code")?.textContent;
    if (!name) return;
    const ends = name.split(/…\[[\d,]+ more bytes]…/); // A very long name lacks its middle.
    const detail = `^${ends.map((end) => end.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*")}$`;
    document.getElementById("flamefold")?.dispatchEvent(new CustomEvent("search", { detail }));
  }

  document.querySelectorAll("iframe").forEach(followHeight);
  document.querySelectorAll("table").forEach(makeSortable);
  document.getElementById("functions")?.addEventListener("click", searchForRow);
})();

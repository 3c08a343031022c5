// Arranges the report around the explorer: its headline above, and the rest below the first screen.
/* global explorerElements */
/* exported explorerReport */
const explorerReport = {
  /** Returns the headline's element. @param {HTMLElement} root */
  arrange(root) {
    const headline = document.createElement("header");
    while (root.previousSibling) headline.prepend(root.previousSibling);
    root.prepend(headline);
    // A second column has the Timeline, or a comparison's plots and findings.
    const children = Array.from(headline.childNodes);
    const afterMeasures =
      headline.querySelector(":scope > .runs") ?? headline.querySelector(":scope > table + *");
    const second = headline.querySelector(":scope > h2") ?? afterMeasures;
    const split = second ? children.indexOf(second) : children.length;
    for (const part of [children.slice(0, split), children.slice(split)])
      if (part.length) explorerElements.make(headline, "div").append(...part);
    for (const table of document.querySelectorAll(".repeats-explorer")) {
      const before = table.previousElementSibling;
      if (before?.tagName === "H2") before.remove();
      (table.closest("details") ?? table).remove();
    }
    return headline;
  },

  /**
   * Makes buttons of the names of functions, and of the times that the Timeline gives.
   * @param {HTMLElement} headline
   * @param {(name: string) => (() => void) | undefined} actionFor
   * @param {(range: number[]) => void} chooseRange
   */
  link(headline, actionFor, chooseRange) {
    for (const code of headline.querySelectorAll("code")) {
      const action = !code.closest("a") && actionFor(code.textContent ?? "");
      if (!action) continue;
      const button = explorerElements.button(headline, "", "Select this function", action);
      code.replaceWith(button);
      button.append(code);
    }
    for (const item of headline.querySelectorAll("h2 + ul > li")) {
      const times = item.lastChild?.textContent?.match(/ from ([\d.]+) s to ([\d.]+) s/);
      const range = times?.slice(1).map((seconds) => Math.round(1000 * Number(seconds)));
      if (range) explorerElements.button(item, "show", "Choose this time", () => chooseRange(range));
    }
  },
};

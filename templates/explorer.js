// Starts the page's explorer. render/graph/script.c puts the files that are named here before it.
/// <reference path="figures.js" />
/// <reference path="captions.js" />
/// <reference path="explorer_data.js" />
/// <reference path="explorer_address.js" />
/// <reference path="explorer_totals.js" />
/// <reference path="explorer_frames.js" />
/// <reference path="explorer_search.js" />
/// <reference path="explorer_words.js" />
/// <reference path="explorer_elements.js" />
/// <reference path="explorer_graph.js" />
/// <reference path="explorer_strip.js" />
/// <reference path="explorer_table.js" />
/// <reference path="explorer_detail.js" />
/// <reference path="explorer_toolbar.js" />
/// <reference path="explorer_report.js" />
/// <reference path="explorer_controller.js" />
/// <reference path="explorer_input.js" />
/* global ExplorerController, explorerData, explorerInput, explorerReport, suiteFrame */
document.addEventListener("DOMContentLoaded", async () => {
  const root = /** @type {HTMLElement} */ (document.getElementById("explorer"));
  const [profile, settings] = Array.from(root.querySelectorAll("metadata"), (data) => data.textContent ?? "");
  const events = await explorerData.decode(profile);
  root.replaceChildren();
  root.classList.add(suiteFrame ? "framed" : "whole");
  const headline = explorerReport.arrange(root);
  const explorer = new ExplorerController(root, events, JSON.parse(settings));
  /** @param {string} name */
  const actionFor = (name) => {
    const indexes = events[0].functions.flatMap((one, index) =>
      one.name === name && !one.isGroup ? [index] : [],
    );
    // The name does not say which module's function is meant, so the table lists them all.
    const search = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
    if (indexes.length > 1) return () => explorer.showFromHeadline({ range: [], search, regex: true });
    if (!indexes.length) return undefined;
    return () => {
      explorer.showFromHeadline({});
      if (!explorer.view.rows.some(({ index }) => index === indexes[0]))
        explorer.change({ range: [] }, false);
      explorer.select(indexes[0]);
    };
  };
  explorerReport.link(headline, actionFor, (range) => {
    explorer.showFromHeadline({});
    explorer.change({ range });
  });
  explorerInput(explorer, root);
  explorer.draw();
  explorer.graph.reveal((explorer.cursor ?? explorer.zoomed).row, true);
  root.dataset.ready = "yes";
});

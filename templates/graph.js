// Starts the script that redraws the flame graph to zoom, search and fit the window.
// render/graph/script.c puts stacks.js before this file, and then each that is referred to here.
/// <reference path="figures.js" />
/// <reference path="captions.js" />
/// <reference path="graph_elements.js" />
/// <reference path="graph_profile.js" />
/// <reference path="graph_view.js" />
/// <reference path="graph_layout.js" />
/// <reference path="graph_search.js" />
/// <reference path="graph_words.js" />
/// <reference path="graph_frames.js" />
/// <reference path="graph_header.js" />
/// <reference path="graph_toolbar.js" />
/// <reference path="graph_viewport.js" />
/// <reference path="graph_address.js" />
/// <reference path="graph_controller.js" />
/// <reference path="graph_input.js" />
/* global graphProfile, graphInput, GraphController */
(async () => {
  const svg = document.getElementById("flamefold");
  const profile = svg && (await graphProfile.read(svg));
  if (!profile) return;
  const graph = new GraphController(svg, profile);
  graphInput.listen(graph);
  graph.followAddress();
  svg.dataset.ready = "yes";
})();

// Keeps the view and the search in the fragment of the address. Literal text is `find=`. An expression is
// `search=`, as in the addresses of release 0.1.0.
/* exported graphAddress */
const graphAddress = {
  /** @param {GraphState} state */
  namesView: (state) => Object.values(state).some(Boolean),

  /** @returns {{state: GraphState, query: GraphQuery}} */
  read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [all, flipped] = ["all", "flipped"].map((key) => fields.has(key));
    /** @param {string} key */
    const node = (key) => Number.parseInt(fields.get(key) ?? "", 10) || 0;
    const [opened, within, zoom] = ["opened", "within", "zoom"].map(node);
    const query = { text: fields.get("search") ?? fields.get("find") ?? "", isRegex: fields.has("search") };
    return { state: { all, flipped, opened, within, zoom }, query };
  },

  /** @param {"pushState" | "replaceState"} method @param {GraphState} state @param {GraphQuery} query */
  write(method, state, query) {
    const fields = new URLSearchParams();
    for (const [key, value] of Object.entries(state)) if (value) fields.set(key, String(Number(value)));
    if (query.text || query.isRegex) fields.set(query.isRegex ? "search" : "find", query.text);
    try {
      history[method](null, "", `#${fields}`);
      // The graph scrolls to such a view itself, and the browser would undo that after a reload.
      history.scrollRestoration = graphAddress.namesView(state) ? "manual" : "auto";
    } catch {
      // A sandboxed frame has no history; the graph works without.
    }
  },
};

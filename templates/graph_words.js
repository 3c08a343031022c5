// What the header says about the graph and about one frame. This touches no document.
/* global figures */
/* exported graphWords */

/** @typedef {{names: string[], amounts: string[]}} GraphDetails */

const graphWords = {
  HELP:
    "Click to zoom. Keys: arrows move, Enter zooms, Backspace goes back, Esc resets, " +
    "/ searches, n and N step.",

  /** @param {GraphView} view @param {GraphBox} box */
  name(view, { node, omitted }) {
    if (omitted) return `… ${omitted.toLocaleString("en-US")} more callers`;
    return !node && view.limit ? `all in ${view.limit.name}` : view.functionOf(node).name;
  },

  /** @param {GraphView} view @param {GraphBox[]} boxes @param {GraphSearch} found */
  notice(view, boxes, found) {
    const { simplified, tooDeep } = view.profile.settings.notices;
    const advice = boxes.some((box) => found.hiddenIn(box.node))
      ? "Dashed frames hide a match: zoom in to see it. "
      : "Zoom in, or press Show all, to see everything. ";
    const sentences = view.isSimplified ? [simplified, advice] : [];
    if (view.limit) sentences.push("Only the zoomed frame's stacks are shown; Reset zoom shows all. ");
    if (boxes.some((box) => box.continues)) sentences.push(tooDeep);
    return sentences.join("");
  },

  /** @param {GraphView} view @param {GraphBox} box @param {GraphSearch} found @returns {GraphDetails} */
  details(view, box, found) {
    const { node, isCaller } = box;
    const name = graphWords.name(view, box);
    if (box.omitted) return { names: [name, "click to zoom out to them"], amounts: [] };
    const { module, change } = view.functionOf(node);
    const hidden = found.hiddenIn(node);
    const names = hidden ? [name, `hides the match ${hidden}`] : [name];
    if (module) names.push(module);
    if (view.isInlined(node)) names.push("inlined");
    // Only the opened frame's stacks are at hand, so its callers' figures are not known.
    if (isCaller && view.tree.focus) return { names, amounts: [] };
    return { names, amounts: change ? [change.figures] : graphWords.amounts(view, node) };
  },

  /** @param {GraphView} view @param {number} node */
  amounts({ profile, tree, isLeafFirst, isSimplified }, node) {
    const hasSamples = profile.tree.totalSamples[0] > 0;
    /** @param {number} samples @param {number} weight */
    const amount = (samples, weight) =>
      `${figures.percent(weight, profile.tree.total[0])} ` +
      `(${figures.tally(samples, weight, profile.settings.unit, hasSamples)})`;
    const total = `total ${amount(tree.totalSamples[node], tree.total[node])}`;
    if (isLeafFirst) return [total];
    // The stacks.js of release 0.1.0 does not say which frames hide others.
    const mayHide = isSimplified ? (tree.hides?.[node] ?? true) : !profile.isEmbedded;
    return [total, `self${mayHide ? " and hidden" : ""} ${amount(tree.samples[node], tree.weight[node])}`];
  },
};

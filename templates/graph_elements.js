// Finds and makes the graph's elements. Text is only ever set as text, so a name is never markup.
/* exported graphElements */

/** @typedef {Record<string, string | number>} GraphAttributes */

const graphElements = {
  /** @param {Element} svg @param {string} id Of an element that every graph has. */
  find(svg, id) {
    const element = svg.querySelector(`#${id}`);
    if (!(element instanceof SVGElement)) throw new Error(`the graph has no #${id}`);
    return element;
  },

  /** @param {Element} element @param {GraphAttributes} attributes */
  set(element, attributes) {
    for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  },

  /** @param {Element | null} parent @param {string} tag @param {GraphAttributes} attributes */
  addSvg(parent, tag, attributes = {}, text = "") {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    graphElements.set(element, attributes);
    if (text) element.textContent = text;
    parent?.append(element);
    return element;
  },

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element} parent @param {Tag} tag @param {GraphAttributes} attributes
   */
  addHtml(parent, tag, attributes, text = "") {
    const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
    graphElements.set(element, attributes);
    element.textContent = text;
    parent.append(element);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
  },
};

// Makes the page's elements. Names are only ever set as text.
/* exported explorerElements */
const explorerElements = {
  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element | DocumentFragment} parent @param {Tag} tag @param {Record<string, string>} attributes
   */
  make(parent, tag, attributes = {}, text = "") {
    const element = document.createElement(tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    if (text) element.textContent = text;
    return parent.appendChild(element);
  },

  /** @param {Element} parent @param {string} text @param {string} title @param {() => void} action */
  button(parent, text, title, action) {
    const element = explorerElements.make(parent, "button", { type: "button", title }, text);
    element.addEventListener("click", action);
    return element;
  },

  /**
   * Runs the action for a key, if there is one and no modifier is held.
   * @param {KeyboardEvent} event @param {Record<string, (() => unknown) | undefined>} actions
   */
  onKey(event, actions) {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  },
};

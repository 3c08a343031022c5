// All that the reader has chosen, and its form in the page's address.
/* exported explorerAddress, suiteFrame */

/**
 * @typedef {object} PageState Functions and threads go by their indexes in the event.
 * @property {number} event
 * @property {number} thread -1 for all.
 * @property {number[]} range From and to, in milliseconds; or empty.
 * @property {number[]} focus Only stacks through all of these functions count.
 * @property {number[]} hide
 * @property {number} selected A function, or -1.
 * @property {number[]} zoom The labels from the root to the frame that is zoomed into.
 * @property {boolean} up Bottom-up, of the stacks through that frame.
 * @property {number[]} upZoom
 * @property {number[]} at The labels from the root to the frame that is marked.
 * @property {string} search
 * @property {boolean} regex
 * @property {string} side Of a comparison: "before", "after" or "difference".
 * @property {string} sort The key of a column, after "-" for the opposite of its usual order.
 * @property {string} theme "light", "dark", or empty for the system's.
 */

/** A suite's page has an explorer in each frame. They share its address, each under its own number. */
const suiteFrame = location.href === "about:srcdoc" ? window.frameElement : null;

const explorerAddress = {
  owner: suiteFrame ? window.parent : window,
  prefix: suiteFrame
    ? `${Array.from(parent.document.querySelectorAll("iframe")).findIndex((one) => one === suiteFrame)}.`
    : "",

  fields: () => new URLSearchParams(explorerAddress.owner.location.hash.slice(1)),

  /** @returns {PageState} */
  defaults: () => ({
    ...{ event: 0, thread: -1, range: [], focus: [], hide: [], selected: -1 },
    ...{ zoom: [], up: false, upZoom: [], at: [], search: "", regex: false },
    ...{ side: "difference", sort: "self", theme: "" },
  }),

  /** @param {PageState} defaults @returns {PageState} */
  read(defaults) {
    const fields = explorerAddress.fields();
    const entries = Object.entries(defaults).map(([key, usual]) => {
      const text = fields.get(explorerAddress.prefix + key);
      if (text === null) return [key, usual];
      if (Array.isArray(usual)) return [key, (text.match(/\d+/g) ?? []).map(Number)];
      if (typeof usual === "number") return [key, /^-?\d+$/.test(text) ? Number(text) : usual];
      return [key, typeof usual === "boolean" ? text === "true" : text];
    });
    return Object.fromEntries(entries);
  },

  /** @param {PageState} state @param {PageState} defaults @param {"pushState" | "replaceState"} method */
  write(state, defaults, method) {
    const usual = new Map(Object.entries(defaults));
    const fields = explorerAddress.fields();
    for (const [key, value] of Object.entries(state)) {
      const name = explorerAddress.prefix + key;
      if (`${value}` === `${usual.get(key)}`) fields.delete(name);
      else fields.set(name, Array.isArray(value) ? value.join("-") : `${value}`);
    }
    try {
      explorerAddress.owner.history[method](null, "", `#${fields}`);
    } catch {
      // A sandbox may forbid this, and the page works without.
    }
  },
};

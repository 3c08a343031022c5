// The title, the search box and the buttons.
/* global graphElements */
/* exported GraphToolbar */
class GraphToolbar {
  static #HEIGHT = 38; // Of one row.
  static #ONE_ROW_WIDTH = 860;

  /** @param {Element} header @param {GraphProfile} profile */
  constructor(header, { isEmbedded, settings }) {
    const { addSvg, addHtml } = graphElements;
    this.holder = addSvg(header, "foreignObject", { width: "100%" });
    this.bar = addHtml(this.holder, "div", { class: "toolbar" });
    this.#adoptTitle(header);
    this.matched = addHtml(this.bar, "output", { id: "matched" });
    this.position = addHtml(this.bar, "output", { id: "position" });
    this.search = addHtml(this.bar, "input", { id: "search", "aria-label": "Search", spellcheck: "false" });
    this.regex = this.#addButton("regex", ".*", "Search with a regular expression");
    this.previous = this.#addButton("previous", "‹", "Previous match");
    this.next = this.#addButton("next", "›", "Next match");
    this.all = this.#addButton("all", "Show all", "Show every frame, however tall");
    this.flip = this.#addButton("flip", "Bottom-up", "Start from the leaves");
    this.reset = this.#addButton("reset", "Reset zoom", "Reset zoom");
    this.all.hidden = !isEmbedded || !settings.hidesFrames;
    this.flip.hidden = !isEmbedded;
  }

  /**
   * The title joins the toolbar, which cuts it short rather than cover it.
   * @param {Element} header
   */
  #adoptTitle(header) {
    const drawn = header.getElementsByTagName("text")[0];
    const title = drawn.textContent;
    const heading = graphElements.addHtml(this.bar, "span", { id: "heading", title }, title);
    heading.style.fontFamily = getComputedStyle(drawn).fontFamily;
    drawn.remove();
  }

  /** @param {string} id @param {string} text @param {string} title */
  #addButton(id, text, title) {
    const button = graphElements.addHtml(this.bar, "button", { id, title, "aria-label": title }, text);
    // After a click with the mouse, Enter should zoom and not press the button again.
    button.addEventListener("click", (event) => event.detail && button.blur());
    return button;
  }

  /** @param {number} width @returns {number} How much taller than one row it is. */
  layOut(width) {
    this.bar.classList.toggle("narrow", width < GraphToolbar.#ONE_ROW_WIDTH);
    const height = Math.max(this.bar.offsetHeight + 3, GraphToolbar.#HEIGHT);
    this.holder.setAttribute("height", String(height));
    return height - GraphToolbar.#HEIGHT;
  }

  /** @param {GraphView} view */
  showView({ state, isZoomed, isLeafFirst }) {
    this.reset.disabled = !isZoomed;
    this.all.setAttribute("aria-pressed", String(state.all));
    this.flip.setAttribute("aria-pressed", String(isLeafFirst));
  }

  /** @param {GraphQuery} query @param {GraphSearch} found */
  showSearch(query, found) {
    this.search.value = query.text;
    this.search.placeholder = query.isRegex ? "Search (regex)" : "Search";
    this.regex.setAttribute("aria-pressed", String(query.isRegex));
    this.matched.textContent = found.summary;
    this.previous.disabled = this.next.disabled = !found.weight;
  }

  /** @param {number} index Of the selected frame among the matches, or -1. @param {number} count */
  showPosition(index, count) {
    this.position.textContent = index < 0 ? "" : `${index + 1} of ${count}`;
  }
}

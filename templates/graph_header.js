// The lines of text above the frames. They wrap to the graph's width, which makes the header taller than
// in the file's own drawing.
/* global captions, graphElements, graphWords */
/* exported GraphHeader */
class GraphHeader {
  // The first three follow render/graph/drawing.c.
  static #SUBTITLE_Y = 47;
  static #LEGEND_Y = 66;
  static #NOTICE_Y = 83;
  static #DETAILS_Y = 99;
  static #LINE = 15;
  static #WIDE_COLUMNS = 130; // With fewer, a frame's name and figures do not share a line.
  static #FIGURES_COLUMNS = 112; // What the figures, or the help, may take.

  height = 0;
  #columns = 0;
  #profile;
  #background;
  #subtitle;
  #subtitleParts;
  #legend;
  #notice;
  #details;
  /** @type {Map<Element, string>} */
  #texts = new Map();

  /**
   * The toolbar must have taken the title already.
   * @param {Element} group @param {GraphProfile} profile
   */
  constructor(group, profile) {
    const [subtitle, ...legend] = group.querySelectorAll(":scope > text:not(#notice)");
    this.#profile = profile;
    this.#background = group.children[0];
    this.#subtitle = subtitle;
    this.#legend = legend;
    this.#notice = graphElements.find(group, "notice");
    this.#details = graphElements.addSvg(group, "text", { id: "details", x: this.#geometry.margin });
    for (const element of [subtitle, ...legend, this.#notice]) this.#texts.set(element, element.textContent);
    this.#subtitleParts = Array.from(subtitle.childNodes);
  }

  get #geometry() {
    return this.#profile.settings.geometry;
  }

  /** @param {string} text It is shown by the next layOut(). */
  setNotice(text) {
    this.#texts.set(this.#notice, text);
  }

  /** @param {number} width @param {number} added How much taller than one row the toolbar is. */
  layOut(width, added) {
    const { margin, charWidth, header } = this.#geometry;
    this.#columns = Math.floor((width - 2 * margin) / charWidth);
    added += this.#placeSubtitle(GraphHeader.#SUBTITLE_Y + added);
    added += this.#placeLegend(GraphHeader.#LEGEND_Y + added, width);
    added += this.#place(this.#notice, GraphHeader.#NOTICE_Y + added);
    this.#details.setAttribute("y", String(GraphHeader.#DETAILS_Y + added));
    this.height = header + added + this.#figureLines * GraphHeader.#LINE;
    this.#background.setAttribute("height", String(this.height - 4));
  }

  /** These lines are always kept free, or the frames would move under the pointer. */
  get #figureLines() {
    const isWide = this.#columns >= GraphHeader.#WIDE_COLUMNS;
    return isWide ? 0 : Math.ceil(GraphHeader.#FIGURES_COLUMNS / this.#columns);
  }

  /** @param {GraphDetails} [details] */
  showDetails(details) {
    if (!details) return this.#write(this.#details, this.#wrap(graphWords.HELP));
    const { names, amounts } = details;
    if (!this.#figureLines) return this.#write(this.#details, [[...amounts, ...names].join(" · ")]);
    let first = captions.fit(names[0], this.#columns, this.#profile.widths);
    for (const part of names.slice(1))
      if (`${first} · ${part}`.length <= this.#columns) first += ` · ${part}`;
    const fitsLineEach =
      amounts.length <= this.#figureLines && amounts.every(({ length }) => length <= this.#columns);
    const rest = fitsLineEach ? amounts : this.#wrap(amounts.join(" · "));
    return this.#write(this.#details, [first, ...rest.slice(0, this.#figureLines)]);
  }

  /** @param {number} y @returns {number} The height that wrapping added, as for the next two. */
  #placeSubtitle(y) {
    const added = this.#place(this.#subtitle, y);
    let start = 0;
    for (const line of this.#subtitle.children) {
      const end = start + line.textContent.length;
      line.replaceChildren(...this.#subtitleBetween(start, end));
      start = end;
    }
    return added;
  }

  /**
   * A stretch of the subtitle, with the emphasis that some of its parts have.
   * @param {number} start @param {number} end
   */
  #subtitleBetween(start, end) {
    let at = 0;
    return this.#subtitleParts.flatMap((part) => {
      const text = part.textContent ?? "";
      const copy = part.cloneNode();
      copy.textContent = text.slice(Math.max(start - at, 0), Math.max(end - at, 0));
      at += text.length;
      return copy.textContent ? [copy] : [];
    });
  }

  /** @param {number} top @param {number} width */
  #placeLegend(top, width) {
    const { margin, charWidth } = this.#geometry;
    const [indent, gap, rise] = [16, 15, 9]; // Of an entry's text from its swatch, and between entries.
    let [x, y] = [margin, top];
    for (const label of this.#legend) {
      const span = indent + (this.#texts.get(label) ?? "").length * charWidth;
      if (x > margin && x + span > width - margin) [x, y] = [margin, y + GraphHeader.#LINE];
      const swatch = label.previousElementSibling;
      if (swatch?.localName === "rect") graphElements.set(swatch, { x, y: y - rise });
      label.setAttribute("x", String(x + indent));
      y += this.#place(label, y, this.#columns - Math.ceil(indent / charWidth));
      x += span + gap;
    }
    return y - top;
  }

  /** @param {Element} element @param {number} y */
  #place(element, y, columns = this.#columns) {
    const lines = this.#wrap(this.#texts.get(element) ?? "", columns);
    element.setAttribute("y", String(y));
    this.#write(element, lines);
    return (lines.length - 1) * GraphHeader.#LINE;
  }

  /**
   * Breaks after spaces, and within a word only if it is longer than a line.
   * @param {string} text
   */
  #wrap(text, columns = this.#columns) {
    return text.match(new RegExp(`.{1,${columns}}(?: +|$)|.{${columns}}`, "gsu")) ?? [""];
  }

  /** @param {Element} element @param {string[]} lines */
  #write(element, lines) {
    const x = element.getAttribute("x") ?? 0;
    element.replaceChildren();
    lines.forEach((line, index) => {
      graphElements.addSvg(element, "tspan", { x, dy: index && GraphHeader.#LINE }, line);
    });
  }
}

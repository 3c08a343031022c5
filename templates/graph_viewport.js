// Sizes the picture, and keeps the header and the frame of interest in the window.
/* exported GraphViewport */
class GraphViewport {
  #svg;
  #header;
  #frames;
  #settings;
  #headerHeight = 0;

  /**
   * @param {Element} svg @param {Element} header
   * @param {GraphFrames} frames @param {GraphProfile} profile
   */
  constructor(svg, header, frames, { settings }) {
    this.#svg = svg;
    this.#header = header;
    this.#frames = frames;
    this.#settings = settings;
    svg.removeAttribute("viewBox");
    svg.setAttribute("width", "100%");
    svg.append(header); // So that it covers the frames.
  }

  get width() {
    return Math.max(this.#svg.getBoundingClientRect().width, 200);
  }

  /** @param {number} headerHeight */
  resize(headerHeight) {
    const { header, row, footer } = this.#settings.geometry;
    this.#headerHeight = headerHeight;
    this.#frames.group.setAttribute("transform", `translate(0 ${headerHeight - header})`);
    this.#svg.setAttribute("height", String(headerHeight + this.#frames.rows * row + footer));
    this.pinHeader();
  }

  pinHeader() {
    const { top, height } = this.#svg.getBoundingClientRect();
    const lowest = height - this.#headerHeight - 4 * this.#settings.geometry.row;
    this.#header.setAttribute("transform", `translate(0 ${Math.max(0, Math.min(-top, lowest))})`);
  }

  /** Shows the whole picture if the window can hold it, and else the end that has the root. */
  showRoot() {
    const { top, bottom, height } = this.#svg.getBoundingClientRect();
    const [toTop, toBottom] = [top, bottom - innerHeight];
    if (height > innerHeight) scrollBy(0, this.#settings.modes.icicle ? toTop : toBottom);
    else scrollBy(0, Math.min(toTop, Math.max(toBottom, 0)));
  }

  /** @param {GraphBox} box */
  reveal(box) {
    const { header, row } = this.#settings.geometry;
    const top = this.#svg.getBoundingClientRect().top + this.#headerHeight - header + this.#frames.topOf(box);
    if (top < this.#headerHeight) scrollBy(0, top - this.#headerHeight - row);
    else if (top + row > innerHeight) scrollBy(0, top + 3 * row - innerHeight);
    this.pinHeader();
  }
}

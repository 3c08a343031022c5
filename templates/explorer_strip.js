// Each thread's activity over time. Dragging across it chooses a range, and a name chooses its thread.
/* global explorerElements */
/* exported ExplorerStrip */

class ExplorerStrip {
  /** @type {PageEvent | undefined} */
  event;
  /** @type {{name: HTMLElement, canvas: HTMLCanvasElement}[]} */
  rows = [];
  drawnFor = "";

  /** @param {Element} parent @param {(changes: Partial<PageState>, isFinal?: boolean) => void} change */
  constructor(parent, change) {
    const { make } = explorerElements;
    this.change = change;
    this.element = make(parent, "div", { id: "strip" });
    const grid = make(make(this.element, "div", { class: "threads" }), "div");
    this.names = make(grid, "div");
    this.tracks = make(grid, "div", { id: "tracks", title: "Drag to choose a range of time" });
    this.range = make(this.tracks, "div", { id: "range" });
    this.axis = make(this.element, "div", { class: "axis" });
    this.tracks.addEventListener("pointerdown", (event) => this.drag(event));
  }

  /** From the first sample to the last, in milliseconds. */
  get span() {
    const { firstBucket = 0, buckets = 0, bucketNs = 0 } = this.event ?? {};
    const bucketMs = bucketNs / 1e6;
    return { start: firstBucket * bucketMs, length: (buckets - firstBucket) * bucketMs, bucketMs };
  }

  /** The nearest border between buckets, in milliseconds. @param {PointerEvent} pointer */
  timeAt(pointer) {
    const { left, width } = this.tracks.getBoundingClientRect();
    const { start, length, bucketMs } = this.span;
    const part = Math.min(1, Math.max(0, (pointer.clientX - left) / width));
    return start + Math.round((part * length) / bucketMs) * bucketMs;
  }

  /** A click without a drag chooses all of the time again. @param {PointerEvent} down */
  drag(down) {
    const dragging = new AbortController();
    /** @param {PointerEvent} pointer */
    const follow = (pointer) => {
      const range = [this.timeAt(down), this.timeAt(pointer)].sort((a, b) => a - b);
      const isRange = Math.abs(pointer.clientX - down.clientX) > 2 && range[0] < range[1];
      const isFinal = pointer.type !== "pointermove";
      if (isFinal) dragging.abort();
      this.change({ range: isRange ? range : [] }, isFinal);
    };
    this.tracks.setPointerCapture(down.pointerId);
    for (const type of /** @type {const} */ (["pointermove", "pointerup"]))
      this.tracks.addEventListener(type, follow, { signal: dragging.signal });
    this.tracks.addEventListener("pointercancel", () => dragging.abort(), { signal: dragging.signal });
  }

  /** @param {PageEvent} event */
  addRows(event) {
    const { make, button } = explorerElements;
    this.event = event;
    this.names.replaceChildren();
    this.tracks.replaceChildren(this.range);
    this.rows = event.threads.map((text, thread) => {
      const choose = () => this.change({ thread: name.ariaPressed === "true" ? -1 : thread });
      const name = button(this.names, text, text, choose);
      name.tabIndex = -1; // The toolbar's list of threads does the same for the keyboard.
      return { name, canvas: make(this.tracks, "canvas") };
    });
  }

  /** Ticks are at every 1, 2 or 5 times a power of ten. @param {number} width */
  drawAxis(width) {
    const { start, length } = this.span;
    const least = Math.max(1, (length * 80) / width);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    this.axis.replaceChildren();
    for (let ms = Math.ceil(start / step) * step; ms < start + length * (1 - 50 / width); ms += step) {
      const tick = explorerElements.make(this.axis, "span", {}, `${ms / 1000} s`);
      tick.style.left = `${((ms - start) * width) / length}px`;
    }
  }

  /**
   * All rows have one scale.
   * @param {ExplorerTotals} totals @param {number} selected @param {number} width
   */
  drawRows(totals, selected, width) {
    const buckets = totals.event.buckets - totals.event.firstBucket;
    const step = Math.ceil((3 * buckets) / width);
    const { all, chosen, columns } = totals.activity(selected, step);
    const most = all.reduce((a, b) => Math.max(a, b), 1);
    const style = getComputedStyle(this.element);
    const height = 36;
    this.rows.forEach(({ canvas }, thread) => {
      Object.assign(canvas, { width: width * 2, height });
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      const scale = (canvas.width * step) / buckets;
      for (const [weights, colour] of /** @type {const} */ ([
        [all, "--activity"],
        [chosen, "--accent"],
      ])) {
        context.fillStyle = style.getPropertyValue(colour);
        weights.subarray(thread * columns, (thread + 1) * columns).forEach((weight, column) => {
          const bar = weight && Math.max(2, (weight * height) / most);
          context.fillRect(Math.floor(column * scale), height - bar, Math.ceil(scale), bar);
        });
      }
    });
  }

  /** @param {ExplorerTotals} totals @param {PageState} state */
  draw(totals, state) {
    this.element.hidden = !totals.event.bucketNs;
    if (this.element.hidden) return;
    if (this.event !== totals.event) this.addRows(totals.event);
    const width = Math.max(this.tracks.clientWidth, 1);
    const colours = getComputedStyle(this.element).color;
    const drawnFor = [state.event, state.selected, width, colours, state.focus].join(" ");
    if (drawnFor !== this.drawnFor) {
      this.drawRows(totals, state.selected, width);
      this.drawAxis(width);
    }
    this.drawnFor = drawnFor;
    this.rows.forEach(({ name, canvas }, thread) => {
      name.ariaPressed = `${thread === state.thread}`;
      canvas.classList.toggle("other", state.thread >= 0 && thread !== state.thread);
    });
    const { start, length } = this.span;
    const [from, to] = state.range.map((ms) => Math.min(100, (100 * (ms - start)) / length));
    this.range.hidden = !state.range.length;
    this.range.style.cssText = `left:${from}%;width:${to - from}%`;
  }
}

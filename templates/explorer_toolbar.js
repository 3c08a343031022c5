// The pickers, the search box, and a chip for each filter, which a click removes.
/* global explorerElements, suiteFrame */
/* exported ExplorerToolbar */

class ExplorerToolbar {
  /**
   * @param {Element} parent
   * @param {PageEvent[]} events
   * @param {(changes: Partial<PageState>, isFinal?: boolean) => void} change
   * @param {(direction: number) => void} step To the next or the previous match.
   */
  constructor(parent, events, change, step) {
    const { make, button } = explorerElements;
    const bar = make(parent, "div", { id: "toolbar" });
    this.change = change;
    this.event = this.addPicker(bar, "event", "Event", (event) => change({ event }));
    this.event.append(...events.map(({ name }, index) => new Option(name, `${index}`)));
    this.thread = this.addPicker(bar, "thread", "Thread", (thread) => change({ thread }));
    this.sides = make(bar, "span", { id: "sides" });
    for (const side of ["before", "after", "difference"])
      button(this.sides, side[0].toUpperCase() + side.slice(1), "", () => change({ side })).value = side;
    this.up = this.addToggle(bar, "Bottom-up", "Start from the leaves", (up) => change({ up, upZoom: [] }));
    this.chips = make(bar, "span", { id: "chips" });
    const finder = make(bar, "span", { id: "finder" });
    this.matched = make(finder, "output", { id: "matched" });
    const attributes = {
      id: "search",
      placeholder: "Search  /",
      "aria-label": "Search",
      spellcheck: "false",
    };
    this.search = make(finder, "input", attributes);
    this.search.addEventListener("input", () => change({ search: this.search.value }, false));
    this.regex = this.addToggle(finder, ".*", "Search with a regular expression", (regex) =>
      change({ regex }),
    );
    button(finder, "‹", "Previous match", () => step(-1));
    button(finder, "›", "Next match", () => step(1));
    if (suiteFrame) return; // The page around it follows the system.
    button(finder, "◐", "Light or dark", () => {
      const isDark = getComputedStyle(bar).colorScheme === "dark";
      change({ theme: isDark ? "light" : "dark" });
    });
  }

  /** @param {Element} bar @param {string} id @param {string} label @param {(index: number) => void} choose */
  addPicker(bar, id, label, choose) {
    const picker = explorerElements.make(bar, "select", { id, "aria-label": label });
    picker.addEventListener("change", () => choose(Number(picker.value)));
    return picker;
  }

  /** @param {Element} bar @param {string} text @param {string} title @param {(isOn: boolean) => void} set */
  addToggle(bar, text, title, set) {
    const toggle = explorerElements.button(bar, text, title, () => set(toggle.ariaPressed !== "true"));
    return toggle;
  }

  /** @param {PageEvent} event @param {PageState} state @param {ExplorerFrame} frame */
  drawChips(event, state, frame) {
    /** @param {string} text @param {Partial<PageState>} changes */
    const add = (text, changes) =>
      explorerElements.button(this.chips, `✕ ${text}`, `Undo: ${text}`, () => this.change(changes));
    this.chips.replaceChildren();
    const [from, to] = state.range;
    if (state.range.length) add(`${from / 1000} s to ${to / 1000} s`, { range: [] });
    for (const filter of /** @type {const} */ (["focus", "hide"])) {
      for (const index of state[filter]) {
        const others = state[filter].filter((other) => other !== index);
        add(`${filter} ${event.functions[index]?.name}`, { [filter]: others });
      }
    }
    const zoomed = frame.about;
    if (zoomed) add(`zoom ${zoomed.name}`, { zoom: [], upZoom: [] });
  }

  /** @param {ExplorerTotals} totals @param {PageState} state @param {ExplorerFrame} zoomed */
  draw({ event, isComparison }, state, zoomed) {
    this.event.hidden = isComparison;
    this.event.value = `${state.event}`;
    this.thread.hidden = isComparison || event.threads.length < 2;
    if (this.thread.dataset.event !== this.event.value) {
      const options = ["All threads", ...event.threads].map((name, at) => new Option(name, `${at - 1}`));
      this.thread.replaceChildren(...options);
      this.thread.dataset.event = this.event.value;
    }
    this.thread.value = `${state.thread}`;
    this.sides.hidden = !isComparison;
    for (const side of this.sides.querySelectorAll("button"))
      side.ariaPressed = `${side.value === state.side}`;
    this.up.ariaPressed = `${state.up}`;
    this.regex.ariaPressed = `${state.regex}`;
    if (this.search.value !== state.search) this.search.value = state.search;
    this.drawChips(event, state, zoomed);
  }
}

// Redraws the flame graph to zoom, search and fit the window. Names are only ever set as text.
/* global stacks */
(async () => {
  "use strict";
  const MOST_ROWS = 1000; // Taller pictures pass what browsers will paint.
  const MOST_CALLERS = 12;
  const HELP =
    "Click to zoom. Keys: arrows move, Enter zooms, Backspace goes back, Esc resets, " +
    "/ searches, n and N step.";
  const SCALES = {
    nanoseconds: [" ns", " µs", " ms", " s"],
    bytes: [" B", " KiB", " MiB", " GiB", " TiB"],
    events: [" events", "k events", "M events", "G events", "T events"],
    unknown: [" units", "k units", "M units", "G units", "T units"],
  };

  const svg = document.getElementById("flamefold");
  const [header, frames, notice] = ["header", "frames", "notice"].map((id) => svg.getElementById(id));
  // render/graph/script_settings.c writes these.
  const settings = JSON.parse(svg.getElementById("flamefold-settings").textContent);
  const { geometry, notices } = settings;
  const modes = new Set(Object.keys(settings.modes).filter((mode) => settings.modes[mode]));
  const widths = new Map(settings.widths);
  const embedded = svg.getElementById("flamefold-profile");
  const drawnBoxes = (settings.boxes ?? []).map(([index, depth, samples, weight, inlined, change]) => ({
    ...settings.functions[index],
    ...{ depth, samples, weight, inlined, change },
  }));
  if (!embedded && !drawnBoxes.length) return;
  const { functions, tree } = embedded
    ? await stacks.decode(embedded.textContent)
    : stacks.fromBoxes(drawnBoxes);
  const simple = embedded && stacks.simplify(tree, functions, modes);

  // `opened` is the frame of the simplified graph that was zoomed into, and so is shown in full.
  const state = { all: false, flipped: false, opened: 0, zoom: 0, search: "" };
  const cache = {};
  let shown, matches, hiding, selected;
  let boxes = [];

  function make(parent, tag, attributes, text = "") {
    const space =
      tag === "foreignObject" || (parent instanceof SVGElement && parent.tagName !== "foreignObject")
        ? svg.namespaceURI
        : "http://www.w3.org/1999/xhtml";
    const element = document.createElementNS(space, tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    if (text) element.textContent = text;
    return parent.appendChild(element);
  }

  // The next four follow render/common/figures.c, render/graph/caption.c and render/graph/palette.c.
  function percent(part, whole) {
    const value = (100 * part) / whole;
    if (part && value < 0.05) return "<0.1%";
    return part < whole && value >= 99.95 ? ">99.9%" : `${value.toFixed(1)}%`;
  }

  function tally(samples, weight) {
    const count = (n, noun) => `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
    const { unit } = settings;
    if (unit === "samples") return count(weight, "sample");
    const names = SCALES[unit] ?? SCALES.events;
    let step = 0;
    const isSmallCount = names[1][0] === "k" && weight < 10000;
    for (; !isSmallCount && step + 1 < names.length && weight >= 999.5; step++)
      weight /= unit === "bytes" ? 1024 : 1000;
    const scaled = isSmallCount
      ? count(weight, names[0].slice(1, -1))
      : (step && weight < 99.95 ? weight.toPrecision(3) : weight.toFixed(0)) + names[step];
    return tree.totalSamples[0] ? `${count(samples, "sample")}, ${scaled}` : scaled;
  }

  function fit(name, columns) {
    const widthOf = (characters) =>
      characters.reduce((sum, c) => sum + (widths.get(c.codePointAt(0)) ?? 1), 0);
    const whole = Array.from(name);
    if (widthOf(whole) <= columns) return name;
    if (columns < 3) return "";
    const part = name.match(/^.*::(.*)$/) ?? name.match(/^(?!\[)\S*\.(?!\d|cold$)([^. ]+)$/);
    const last = part ? Array.from(part[1]) : whole;
    const keepsEnd = widthOf(last) < columns;
    const kept = [];
    let room = columns - 1;
    for (const c of keepsEnd ? whole.reverse() : last) {
      if ((room -= widthOf([c])) < 0) break;
      kept.push(c);
    }
    return keepsEnd ? `…${kept.reverse().join("")}` : `${kept.join("")}…`;
  }

  function colourOf(label) {
    const about = aboutLabel(label);
    if (about.change) return about.change.fill;
    const shades = settings.palette[about.paint];
    about.hash ??= Array.from(about.name).reduce((hash, c) => (hash * 31 + c.codePointAt(0)) % 1009, 0);
    return label & 1 ? shades.at(-1) : shades[about.hash % (shades.length - 1)];
  }

  const everything = { name: "all", paint: stacks.PAINT.group, change: drawnBoxes[0]?.change };
  const aboutLabel = (label) => functions[label >> 1] ?? everything;
  const isLeafFirst = () => Boolean(embedded) && modes.has("reverse") !== state.flipped;
  const isSimplified = () => Boolean(simple) && !state.all && !isLeafFirst();

  function chooseTree() {
    if (isLeafFirst()) return (cache.reversed ??= stacks.reverse(tree));
    if (!isSimplified()) return tree;
    if (!(state.opened > 0 && simple.total[state.opened] > 0)) state.opened = 0;
    if (state.opened && cache.opened !== state.opened) {
      Object.assign(cache, { opened: state.opened, expanded: stacks.expand(tree, simple, state.opened) });
    }
    return state.opened ? cache.expanded : simple;
  }

  // Boxes for the zoomed frame's nearest callers, itself, and all below it that is wide enough.
  function layOut(width) {
    const callers = [];
    for (let at = state.zoom; at;) callers.push((at = shown.parent[at]));
    if (callers.length > MOST_CALLERS) callers.splice(MOST_CALLERS - 1, callers.length - MOST_CALLERS);
    const list = callers.reverse().map((node, row) => ({ node, row, x: 0, width, isCaller: true }));
    const mostRows =
      state.zoom || state.all ? MOST_ROWS : Math.max(geometry.rows, state.flipped ? 45 : 2);
    const scale = width / shown.total[state.zoom];
    const narrowest = Math.max(geometry.minWidth, Number.MIN_VALUE);
    for (const work = [{ node: state.zoom, row: list.length, x: 0, width }]; work.length;) {
      const box = work.pop();
      list.push(box);
      let x = box.x;
      const children = shown
        .children(box.node)
        .map((node) => {
          const child = { node, row: box.row + 1, x, width: shown.total[node] * scale };
          x += child.width;
          return child;
        })
        .filter((child) => child.width >= narrowest);
      box.continues = children.length > 0 && box.row + 1 >= mostRows;
      if (!box.continues) children.reverse().forEach((child) => work.push(child));
    }
    return list;
  }

  function drawBox(box, rows, parent) {
    const label = shown.label[box.node];
    const x = geometry.margin + box.x;
    const y = geometry.header + (modes.has("icicle") ? box.row : rows - 1 - box.row) * geometry.row;
    box.element = make(parent, "g", box.isCaller ? { class: "caller" } : {});
    box.element.box = box;
    if (aboutLabel(label).change?.isGone) box.element.setAttribute("text-decoration", "line-through");
    const width = box.width > 2 ? box.width - 0.7 : box.width;
    const fill = colourOf(label < 0 ? -2 : label);
    make(box.element, "rect", { x, y, width, height: geometry.row - 1, fill });
    if (box.continues) {
      make(box.element, "path", {
        d: `M${x} ${modes.has("icicle") ? y + geometry.row + 1 : y - 2}h${box.width}`,
        class: "continues",
      });
    }
    const columns = Math.floor((box.width - 2 * geometry.padding) / geometry.charWidth);
    const text = box.width > 12 && fit(aboutLabel(label).name, columns);
    if (text) make(box.element, "text", { x: x + geometry.padding, y: y + geometry.baseline }, text);
  }

  function draw() {
    shown = chooseTree();
    const floor = shown.focus ?? 0;
    if (!(state.zoom >= floor && shown.total[state.zoom] > 0)) state.zoom = floor;
    const width = Math.max(svg.getBoundingClientRect().width, 200);
    boxes = layOut(width - 2 * geometry.margin);
    const rows = boxes.reduce((most, box) => Math.max(most, box.row + 1), geometry.rows);
    svg.setAttribute("height", geometry.header + rows * geometry.row + geometry.footer);
    // Of a crowded graph, the rows that the window cannot hold are added once the rest is on show.
    const [near, far] = [0, 1].map(() => document.createElementNS(svg.namespaceURI, "g"));
    const nearRows =
      boxes.length > 1000 ? Math.max(window.innerHeight / geometry.row, geometry.rows) : rows;
    for (const box of boxes) drawBox(box, rows, box.row < nearRows ? near : far);
    frames.replaceChildren(near);
    if (far.firstChild) setTimeout(() => near.isConnected && frames.append(far), 150);

    const toFit =
      shown === simple ? `${notices.simplified}Zoom in, or press Show all, to see everything. ` : "";
    const goesOn = boxes.some((box) => box.continues) ? notices.tooDeep : "";
    if (embedded) notice.textContent = toFit + goesOn; // With no profile, nothing can be brought back.
    controls.reset.disabled = !state.zoom;
    controls.all.setAttribute("aria-pressed", state.all);
    controls.flip.setAttribute("aria-pressed", isLeafFirst());
    select(boxes.find((box) => box.node === selected?.node && shown === selected.tree));
    highlight();
  }

  // A simplified frame also matches for the frames that it hides.
  function highlight() {
    let pattern = null;
    controls.matched.textContent = "";
    try {
      pattern = state.search ? new RegExp(state.search) : null;
    } catch {
      controls.matched.textContent = "not a regex";
    }
    matches = functions.map((about) => Boolean(pattern?.test(about.name)));
    hiding = new Set();
    if (pattern && shown === simple)
      simple.placeOf.forEach((place, node) => matches[tree.label[node] >> 1] && hiding.add(place));
    for (const box of boxes) {
      box.matches = !box.isCaller && (matches[shown.label[box.node] >> 1] || hiding.has(box.node));
      box.element.classList.toggle("match", Boolean(box.matches));
    }
    frames.classList.toggle("searching", Boolean(pattern));
    const whole = shown === simple || (isLeafFirst() && !state.zoom) ? tree : shown;
    const weight = pattern ? stacks.matchedWeight(whole, state.zoom, matches) : 0;
    controls.previous.disabled = controls.next.disabled = !weight;
    const scope = embedded ? "" : " in drawn frames";
    if (pattern) controls.matched.textContent = `${percent(weight, whole.total[state.zoom])} matched${scope}`;
  }

  function describe(box) {
    if (!box) return HELP;
    const { node } = box;
    const { name, module, change } = aboutLabel(shown.label[node]);
    const figure = (samples, weight) => `${percent(weight, tree.total[0])} (${tally(samples, weight)})`;
    const where = (module ? ` · ${module}` : "") + (node && shown.label[node] & 1 ? " · inlined" : "");
    if (box.isCaller && shown.focus) return name + where; // Only the opened frame's stacks are at hand.
    const heading = shown === simple || !embedded ? "self and hidden" : "self";
    const self = isLeafFirst() ? "" : ` · ${heading} ${figure(shown.samples[node], shown.weight[node])}`;
    const figures = change?.figures ?? `total ${figure(shown.totalSamples[node], shown.total[node])}${self}`;
    // The end of the line may be cut.
    return window.innerWidth < 900 ? `${name}${where} · ${figures}` : `${figures} · ${name}${where}`;
  }

  function select(box) {
    selected?.element.classList.remove("selected");
    selected = box && Object.assign(box, { tree: shown });
    box?.element.classList.add("selected");
    details.textContent = describe(box);
  }

  function reveal(box) {
    if (!box) return;
    select(box);
    const { top, bottom } = box.element.getBoundingClientRect();
    if (top < geometry.header) window.scrollBy(0, top - geometry.header - geometry.row);
    else if (bottom > innerHeight) window.scrollBy(0, bottom - innerHeight + 2 * geometry.row);
  }

  function writeFragment(method) {
    const fields = Object.entries(state)
      .filter(([, value]) => value)
      .map(([key, value]) => [key, value === true ? 1 : value]);
    try {
      history[method](null, "", `#${new URLSearchParams(fields)}`);
    } catch {
      // A sandboxed frame has no history; the graph works without.
    }
  }

  function readFragment() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const node = (key) => Number.parseInt(fields.get(key), 10) || 0;
    Object.assign(state, {
      all: fields.has("all"),
      flipped: fields.has("flipped"),
      opened: node("opened"),
      zoom: node("zoom"),
    });
    controls.search.value = state.search = fields.get("search") ?? "";
    draw();
  }

  function change(changes) {
    Object.assign(state, changes);
    draw();
    writeFragment("pushState");
    reveal(boxes.find((box) => box.node === state.zoom));
  }

  function zoomTo(node) {
    if (shown === simple) return change({ opened: node, zoom: 0 });
    if (!(node < shown.focus)) return change({ zoom: node });
    let opened = state.opened; // The callers of an opened frame are the simplified graph's.
    for (let at = shown.focus; at > node; at--) opened = simple.parent[opened];
    return change({ opened, zoom: 0 });
  }

  function search(source) {
    controls.search.value = state.search = source;
    highlight();
    writeFragment("replaceState");
  }

  // For a match that is too narrow or too deep to be drawn.
  function zoomToHiddenMatch() {
    const inside = new Uint8Array(shown.parent.length);
    let best = 0;
    inside[state.zoom] = 1;
    for (let node = state.zoom + 1; node < inside.length; node++) {
      inside[node] = inside[shown.parent[node]];
      const isMatch = inside[node] && (matches[shown.label[node] >> 1] || hiding.has(node));
      if (isMatch && shown.total[node] > (best ? shown.total[best] : 0)) best = node;
    }
    if (best) zoomTo(best);
  }

  function stepMatch(direction) {
    const found = boxes.filter((box) => box.matches).sort((a, b) => b.width - a.width);
    if (!found.length) return zoomToHiddenMatch();
    const at = found.indexOf(selected);
    return reveal(found.at(at < 0 ? Math.min(direction, 0) : (at + direction) % found.length));
  }

  function move(across, deeper) {
    if (!selected) return reveal(boxes.find((box) => box.node === state.zoom));
    const row = boxes.filter((box) => box.row === selected.row + deeper);
    if (across) return reveal(row[row.indexOf(selected) + across]);
    const overlaps = (box) =>
      box.x < selected.x + selected.width - 0.01 && selected.x < box.x + box.width - 0.01;
    return reveal(row.filter(overlaps).sort((a, b) => b.width - a.width)[0]);
  }

  function addControls() {
    const bar = make(make(header, "foreignObject", { width: "100%", height: 38 }), "div", {
      class: "toolbar",
    });
    // The title joins the toolbar, which cuts it short rather than cover it.
    const drawn = header.querySelector("text");
    const heading = make(bar, "span", { id: "heading", title: drawn.textContent }, drawn.textContent);
    heading.style.fontFamily = getComputedStyle(drawn).fontFamily;
    drawn.remove();
    const button = (id, text, title, action) => {
      const element = make(bar, "button", { id, title, "aria-label": title }, text);
      element.addEventListener("click", (event) => {
        if (event.detail) element.blur(); // Or Enter would press it again instead of zooming.
        action();
      });
      return element;
    };
    const made = {
      matched: make(bar, "output", { id: "matched" }),
      search: make(bar, "input", {
        id: "search",
        placeholder: "Search (regex)",
        "aria-label": "Search",
        spellcheck: false,
      }),
      previous: button("previous", "‹", "Previous match", () => stepMatch(-1)),
      next: button("next", "›", "Next match", () => stepMatch(1)),
      all: button("all", "Show all", "Show every frame, however tall", () =>
        change({ all: !state.all, opened: 0, zoom: 0 }),
      ),
      flip: button("flip", "Bottom-up", "Start from the leaves", () =>
        change({ flipped: !state.flipped, opened: 0, zoom: 0 }),
      ),
      reset: button("reset", "Reset zoom", "Reset zoom", () => change({ opened: 0, zoom: 0 })),
    };
    made.all.hidden = !embedded || !settings.hidesFrames;
    made.flip.hidden = !embedded;
    made.search.addEventListener("input", () => search(made.search.value));
    return made;
  }

  function onKey(event) {
    const up = modes.has("icicle") ? -1 : 1;
    const typing = {
      Enter: () => stepMatch(event.shiftKey ? -1 : 1),
      Escape: () => controls.search.blur(),
    };
    const browsing = {
      ArrowLeft: () => move(-1, 0),
      ArrowRight: () => move(1, 0),
      ArrowUp: () => move(0, up),
      ArrowDown: () => move(0, -up),
      Enter: () => selected && zoomTo(selected.node),
      Backspace: () => state.zoom && zoomTo(shown.parent[state.zoom]),
      Escape: () => (state.zoom ? zoomTo(0) : search("")),
      "/": () => controls.search.focus(),
      n: () => stepMatch(1),
      N: () => stepMatch(-1),
    };
    const action = (event.target === controls.search ? typing : browsing)[event.key];
    const pressesButton = event.key === "Enter" && event.target.localName === "button";
    if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  const controls = addControls();
  const details = make(header, "text", { id: "details", x: geometry.margin, y: 99 });
  const boxAt = (event) => event.target.closest("g").box;
  const standalone = svg === document.documentElement;
  svg.append(header); // Above the frames, as it follows the window down a tall graph.
  svg.removeAttribute("viewBox");
  svg.setAttribute("width", "100%");
  if (!standalone) svg.setAttribute("tabindex", 0);
  frames.addEventListener("click", (event) => boxAt(event) && zoomTo(boxAt(event).node));
  frames.addEventListener("mouseover", (event) => {
    const element = boxAt(event)?.element; // None just after a redraw removed the frame under the pointer.
    if (!element) return;
    details.textContent = describe(element.box);
    if (!element.querySelector("title"))
      make(element, "title", {}, details.textContent.split(" · ").reverse().join("\n"));
  });
  frames.addEventListener("mouseout", () => (details.textContent = describe(selected)));
  svg.addEventListener("search", (event) => event.detail !== undefined && search(event.detail));
  (standalone ? window : svg).addEventListener("keydown", onKey);
  window.addEventListener("popstate", readFragment);
  window.addEventListener("resize", draw);
  window.addEventListener("scroll", () => {
    const { top, height } = svg.getBoundingClientRect();
    header.setAttribute(
      "transform",
      `translate(0 ${Math.max(0, Math.min(-top, height - geometry.header - 4 * geometry.row))})`,
    );
  });
  readFragment();
  svg.dataset.ready = "yes";
})();

// Zoom and search for the flame graph. Names are only ever set as text.
(() => {
  "use strict";
  const svg = document.documentElement;
  const group = document.getElementById("frames");
  const details = document.getElementById("details");
  const [width, margin, padding, charWidth] = group.dataset.geometry.split(" ").map(Number);

  const frames = Array.from(group.children, (element) => {
    const [depth, start, weight] = element.dataset.box.split(" ").map(Number);
    const [title, rect, label] = element.children;
    const [name, figures] = title.textContent.split("\n");
    return { element, rect, label, name, figures, depth, start, end: start + weight };
  });
  const frameOf = new Map(frames.map((frame) => [frame.element, frame]));
  let zoomed = frames[0];
  let pattern = null;

  function addText(id, x, y, text, onClick) {
    const element = document.createElementNS(svg.namespaceURI, "text");
    for (const [name, value] of Object.entries({ id, x, y, "text-anchor": "end" })) {
      element.setAttribute(name, value);
    }
    element.textContent = text;
    if (onClick) {
      element.classList.add("button");
      element.addEventListener("click", onClick);
    }
    return svg.appendChild(element);
  }
  const reset = addText("reset", width - margin - 70, 26, "Reset zoom", () => zoom(frames[0]));
  const matched = addText("matched", width - margin, 45, "");
  addText("search", width - margin, 26, "Search", askForPattern);

  const contains = (outer, inner) =>
    outer.depth <= inner.depth && outer.start <= inner.start && inner.end <= outer.end;

  function place(frame, x, frameWidth) {
    frame.rect.setAttribute("x", x);
    frame.rect.setAttribute("width", frameWidth > 2 ? frameWidth - 0.5 : frameWidth);
    frame.label.setAttribute("x", x + padding);
    const columns = Math.floor((frameWidth - 2 * padding) / charWidth);
    const characters = Array.from(frame.name);
    const cut = columns < 3 ? "" : characters.slice(0, columns - 1).join("") + "…";
    frame.label.textContent = characters.length <= columns ? frame.name : cut;
  }

  function zoom(target) {
    zoomed = target;
    const scale = (width - 2 * margin) / (target.end - target.start);
    for (const frame of frames) {
      const inside = contains(target, frame);
      const caller = !inside && contains(frame, target);
      frame.element.classList.toggle("hidden", !inside && !caller);
      frame.element.classList.toggle("caller", caller);
      if (inside) place(frame, margin + (frame.start - target.start) * scale, (frame.end - frame.start) * scale);
      if (caller) place(frame, margin, width - 2 * margin);
    }
    reset.classList.toggle("hidden", target === frames[0]);
    highlight();
  }

  // Frames come callers first and left to right, so a match inside another is skipped by position.
  function highlight() {
    let weight = 0;
    let countedTo = 0;
    for (const frame of frames) {
      const isMatch = pattern !== null && frame.depth > 0 && pattern.test(frame.name);
      frame.element.classList.toggle("match", isMatch);
      if (isMatch && contains(zoomed, frame) && frame.start >= countedTo) {
        weight += frame.end - frame.start;
        countedTo = frame.end;
      }
    }
    const percent = (100 * weight) / (zoomed.end - zoomed.start);
    matched.textContent = pattern ? `Matched: ${percent.toFixed(1)}%` : "";
  }

  function askForPattern() {
    const source = prompt("Search for a regular expression:", pattern ? pattern.source : "");
    if (source === null) return;
    try {
      pattern = source ? new RegExp(source) : null;
      highlight();
    } catch (error) {
      matched.textContent = error.message;
    }
  }

  const frameAt = (event) => frameOf.get(event.target.closest("g"));
  group.addEventListener("click", (event) => zoom(frameAt(event)));
  group.addEventListener("mouseover", (event) => {
    details.textContent = `${frameAt(event).name}: ${frameAt(event).figures}`;
  });
  reset.classList.add("hidden");
})();

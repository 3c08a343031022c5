// Cuts a name to fit a frame, as render/graph/caption.c does. This touches no document.
/* exported captions */
const captions = {
  /**
   * Keeps the end of a qualified name if its last part fits, and else the start of that part.
   * @param {string} name
   * @param {number} columns
   * @param {Map<number, number>} widths The columns of each code point that does not take one.
   */
  fit(name, columns, widths) {
    /** @param {string[]} characters */
    const widthOf = (characters) =>
      characters.reduce((sum, c) => sum + (widths.get(c.codePointAt(0) ?? 0) ?? 1), 0);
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
  },
};

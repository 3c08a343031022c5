// Numbers as people read them, as render/common/figures.c writes them. This touches no document.
/* exported figures */
const figures = (() => {
  "use strict";
  /** @type {Record<string, string[] | undefined>} */
  const SCALES = {
    nanoseconds: [" ns", " µs", " ms", " s"],
    bytes: [" B", " KiB", " MiB", " GiB", " TiB"],
    nanogcu: [" nGCU", " µGCU", " mGCU", " GCU"],
  };

  /** @param {number} number @param {string} noun */
  const count = (number, noun) => `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

  /**
   * Three significant digits, in the largest of `units` that keeps the number at 1 or more.
   * @param {number} value @param {number} step @param {string[]} units
   */
  function scaled(value, step, units) {
    let unit = 0;
    for (; unit + 1 < units.length && value >= 999.5; unit++) value /= step;
    return (unit && value < 99.95 ? value.toPrecision(3) : value.toFixed(0)) + units[unit];
  }

  /**
   * "12.3%". A share that is not zero, or not everything, is never shown as if it were.
   * @param {number} part @param {number} whole
   */
  function percent(part, whole) {
    const value = whole ? (100 * part) / whole : 0;
    if (part && value < 0.05) return "<0.1%";
    return part < whole && value >= 99.95 ? ">99.9%" : `${value.toFixed(1)}%`;
  }

  /**
   * "1.24 s", "3.50 MiB", "1.01M events".
   * @param {number} amount @param {string} unit As unit_name() gives it in the C source.
   */
  function weight(amount, unit) {
    if (unit === "samples") return count(amount, "sample");
    const units = SCALES[unit];
    if (units) return scaled(amount, unit === "bytes" ? 1024 : 1000, units);
    const noun = unit === "unknown" ? "unit" : "event";
    return amount < 10000 ? count(amount, noun) : `${scaled(amount, 1000, ["", ..."kMGT"])} ${noun}s`;
  }

  /**
   * "1,200 samples, 1.20 s", or only the weight if that is the samples or the profile counts none.
   * @param {number} samples @param {number} amount @param {string} unit @param {boolean} hasSamples
   */
  function tally(samples, amount, unit, hasSamples) {
    const counted = hasSamples && unit !== "samples" ? `${count(samples, "sample")}, ` : "";
    return counted + weight(amount, unit);
  }

  return { percent, weight, tally };
})();

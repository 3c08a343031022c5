// Prints how long a page takes to open, and to redraw after a range or a zoom: node page.js FILE
"use strict";
const path = require("node:path");
const { chromium } = require("playwright-core");

const median = (times) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

// From the change of address to the end of the frame that shows it.
async function redraw(page, address) {
  await page.waitForTimeout(300);
  return page.evaluate(async (hash) => {
    const { history, PopStateEvent, requestAnimationFrame } = globalThis;
    const start = performance.now();
    history.pushState(null, "", hash);
    globalThis.dispatchEvent(new PopStateEvent("popstate"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
  }, address);
}

async function measure(browser, times) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`file://${path.resolve(process.argv[2])}`);
  const whenReady = () => globalThis.document.querySelector("[data-ready]") && performance.now();
  times.open.push(await (await page.waitForFunction(whenReady)).jsonValue());
  await page.focus("#graph");
  for (const key of [...Array(5).fill("ArrowUp"), "Enter"]) await page.keyboard.press(key);
  const zoom = new URL(page.url()).hash.match(/zoom=[\d-]+/)[0];
  for (let i = 1; i <= 3; i++) {
    await redraw(page, "#");
    times.zoom.push(await redraw(page, `#${zoom}`));
    times.range.push(await redraw(page, `#range=${i * 1000}-${i * 7000}`));
  }
  await page.close();
}

(async () => {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  const times = { open: [], range: [], zoom: [] };
  for (let i = 0; i < 5; i++) await measure(browser, times);
  await browser.close();
  for (const [name, list] of Object.entries(times)) console.log(`${name}: ${median(list)} ms`);
})();

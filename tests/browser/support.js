// Runs flamefold on made-up stacks, and opens what it writes in Chromium.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { chromium } = require("playwright-core");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "flamefold-browser-"));
let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"])
      .toString()
      .trim(),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

// `stacks` maps "frame;frame", root first, to a weight. Names that start "std::" are library code.
function render(stacks, command, output, ...options) {
  const frame = (name) => `vaddr_in_file: 1\nfile: /app/main\nsymbol: ${name}\n`;
  const samples = Object.entries(stacks).map(
    ([stack, weight]) => `sample:\nevent_count: ${weight}\n${stack.split(";").reverse().map(frame).join("")}`,
  );
  const file = path.join(scratch, output);
  execFileSync(process.env.FLAMEFOLD, [command, "-", "-o", file, "--names", "raw", ...options], {
    input: `meta_info:\nevent_type: cycles\n${samples.join("")}lost_situation:\n`,
  });
  return file;
}

const inScratch = (name) => path.join(scratch, name);
const flamefold = (...args) => execFileSync(process.env.FLAMEFOLD, args, { stdio: "pipe" }).toString();

// Writes perf script text. `samplesAt(ms)` gives the samples of 1 ms at that time, each as
// [thread, stack] or [thread, stack, event]. A frame is "name", then perhaps " in module", then "@file:line".
function record(name, milliseconds, samplesAt) {
  const tids = new Map();
  const frame = (text) => {
    const [, symbol, module = "/app", line] = text.match(/^(.*?)(?: in (\/\S*?))?(?:@(.*))?$/);
    return `\t1000 ${symbol} (${module})\n${line ? `  ${line}\n` : ""}`;
  };
  const samples = [];
  for (let ms = 0; ms < milliseconds; ms++) {
    for (const [thread, stack, event = "cpu-clock"] of samplesAt(ms)) {
      if (!tids.has(thread)) tids.set(thread, tids.size + 1);
      const frames = stack.split(";").reverse().map(frame).join("");
      samples.push(
        `${thread} 1/${tids.get(thread)} ${(100 + ms / 1000).toFixed(6)}: 1000000 ${event}:\n${frames}`,
      );
    }
  }
  fs.writeFileSync(inScratch(name), samples.join("\n") + "\n");
  return inScratch(name);
}

// A directory for --templates, with these files as release 0.1.0 had them.
function releasedTemplates(names) {
  const directory = fs.mkdtempSync(path.join(scratch, "templates-"));
  const released = path.join(__dirname, "../../fixtures/release-0.1.0/templates");
  for (const name of names) fs.copyFileSync(path.join(released, name), path.join(directory, name));
  return directory;
}

// A test with a page of its own, which fails on any console error or request for another file.
function pageTest(name, body, { ready = "[data-ready]", ...settings } = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1224, height: 700 }, ...settings });
    const problems = [];
    page.setDefaultTimeout(20000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    const open = async (file) => {
      await page.goto("about:blank");
      await page.goto(file.startsWith("file:") ? file : `file://${file}`);
      if (settings.javaScriptEnabled !== false) await page.waitForSelector(ready);
    };
    await body(page, open);
    await page.close();
    assert.deepEqual(problems, []);
  });
}

const frame = (page, name) =>
  page.locator("#frames g", { has: page.locator(`> text:text-is("${name}")`) }).first();
const labels = (page) => page.locator("#frames text").allTextContents();
const widthOf = async (page, name) =>
  Math.round(await frame(page, name).locator("rect").getAttribute("width"));

module.exports = {
  render,
  record,
  inScratch,
  flamefold,
  releasedTemplates,
  pageTest,
  frame,
  labels,
  widthOf,
};

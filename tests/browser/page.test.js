// The explorer in a page, of a profile and of a comparison.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { record, inScratch, flamefold, pageTest } = require("./support.js");

// Of 3,000 samples the server has 2,000, and 100 of those are its stall.
function serving(ms) {
  const usual = [
    "reply@net.c:20;Py_DECREF in /usr/lib/liba.so",
    "parse@parse.c:9;Py_DECREF in /usr/lib/libb.so",
    "parse@parse.c:3",
    "parse@parse.c:3",
  ];
  const isStalled = ms >= 500 && ms < 600;
  const samples = [["server", `main;serve;${isStalled ? "keys@keys.c:7" : usual[ms % 4]}`]];
  if (ms % 2)
    samples.push(["zipper", ms % 4 === 1 ? "start;zip;[unknown] in /lib/libz.so.1.2.13" : "start;zip;parse"]);
  if (ms % 100 === 0) samples.push(["server", "main;grow", "page-faults"]);
  return samples;
}

const input = record("serving.txt", 2000, serving);
const chain = (name, length) => Array.from({ length }, (_, i) => name + i).join(";");

function pageOf(file, ...options) {
  flamefold("report", file, "-o", inScratch("page.html"), ...options);
  return inScratch("page.html");
}

const text = (page, id) => page.locator(`#${id}`).textContent();
const addressOf = (page) => page.evaluate(() => location.href);
const box = (page, name, graph = "graph") => page.locator(`#${graph} > div > div:text-is("${name}")`).first();
const namesIn = (page, graph) => page.locator(`#${graph} > div > div`).allTextContents();
const row = (page, name) => page.locator("#table tbody tr", { has: page.locator(`code:text-is("${name}")`) });
const cellsOf = (page, rows) =>
  page
    .locator(rows)
    .evaluateAll((all) =>
      all.map((tr) => Array.from(tr.querySelectorAll("td.number, code"), (cell) => cell.textContent)),
    );
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

async function isInView(page, element, pane = "#graph") {
  const [inner, outer] = [await element.boundingBox(), await page.locator(pane).boundingBox()];
  const bottom = Math.min(outer.y + outer.height, page.viewportSize().height);
  return inner.y >= Math.max(outer.y, 0) && inner.y + inner.height <= bottom;
}

async function drag(page, from, to) {
  const { x, y, width } = await page.locator("#tracks").boundingBox();
  await page.mouse.move(x + width * from, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 5, { steps: 3 });
  await page.mouse.up();
}

async function assertTableIsTop(page, ...options) {
  const { functions, total } = JSON.parse(flamefold("top", input, "--json", ...options));
  const expected = functions.map((one) => [
    percent(one.self.weight, total.weight),
    percent(one.total.weight, total.weight),
    one.name,
  ]);
  assert.deepEqual((await cellsOf(page, "#table tbody tr")).sort(), expected.sort());
  assert.match(
    await text(page, "status"),
    new RegExp(`^100.0% \\(${total.samples.toLocaleString("en-US")} samples`),
  );
}

pageTest("a dragged range, a thread and an event give the figures of top", async (page, open) => {
  await open(pageOf(input));
  await assertTableIsTop(page);
  await drag(page, 0.2, 0.275);
  const [from, to] = (await addressOf(page))
    .match(/range=(\d+)-(\d+)/)
    .slice(1)
    .map(Number);
  assert.ok(Math.abs(from - 400) < 5 && Math.abs(to - 550) < 5, `${from} to ${to}`);
  await assertTableIsTop(page, "--time", `${from}ms..${to}ms`);
  await page.selectOption("#thread", { index: 2 });
  await assertTableIsTop(page, "--time", `${from}ms..${to}ms`, "--comm", "zipper");
  assert.ok(!(await namesIn(page, "graph")).includes("serve"));
  await page.click("#chips button");
  await assertTableIsTop(page, "--comm", "zipper");
  await page.selectOption("#event", "page-faults");
  await assertTableIsTop(page, "--event", "page-faults");
});

pageTest("the Timeline's burst chooses its time, and its name shows when it ran", async (page, open) => {
  await open(pageOf(input));
  await page.click("header li:has-text('Burst') button:has(code:text-is('keys'))");
  const lit = await page.evaluate(() => {
    const canvas = document.querySelector("#tracks canvas");
    const { data } = canvas.getContext("2d").getImageData(0, canvas.height - 1, canvas.width, 1);
    const isAccent = (x) => data[4 * x] > data[4 * x + 2];
    const columns = Array.from({ length: canvas.width }, (_, x) => x).filter(isAccent);
    return [columns[0], columns.at(-1)].map((x) => Math.round((20 * x) / canvas.width) * 100);
  });
  assert.deepEqual(lit, [500, 600]);
  await page.click("header li:has-text('Burst') button:text-is('show')");
  await assertTableIsTop(page, "--time", "500ms..600ms");
});

pageTest("a selected function has the callers, callees and lines of show", async (page, open) => {
  const source = inScratch("source");
  fs.mkdirSync(source);
  fs.writeFileSync(path.join(source, "parse.c"), "\n\nscan(</script><b>);\n");
  const options = ["--with-source", "--source-root", source];
  await open(pageOf(input, ...options));
  await box(page, "parse").click();
  const shown = JSON.parse(flamefold("show", "parse", input, "--json", ...options));
  const share = ({ weight }) => percent(weight, shown.profile_total.weight);
  assert.ok((await text(page, "figures")).startsWith(`Total ${share(shown.total)} (1,925 samples`));
  assert.ok((await text(page, "figures")).includes(`self ${share(shown.self)} (1,450 samples`));
  for (const graph of ["callers", "callees"]) {
    assert.ok(shown[graph].length > 0);
    for (const { name, total } of shown[graph]) {
      await box(page, name, graph).hover();
      assert.ok((await text(page, "status")).startsWith(share(total)), name);
    }
  }
  const lines = shown.lines.map((one) => [
    share(one.self),
    share(one.total),
    one.source ?? (one.file ? `${one.file}:${one.line}` : "(no line)"),
  ]);
  assert.deepEqual(await cellsOf(page, "#lines tr:has(td)"), lines);
  assert.equal(lines[0][2], "scan(</script><b>);");
  await box(page, "zip", "callers").click();
  assert.equal(await page.textContent("#detail .heading code"), "zip");
});

pageTest("focus and hide are those of top, and the address holds all of it", async (page, open) => {
  await open(pageOf(input));
  await row(page, "serve").click();
  await page.click("#detail button:text-is('Focus')");
  await row(page, "parse").click();
  await page.click("#detail button:text-is('Hide')");
  await page.mouse.move(0, 0);
  await assertTableIsTop(page, "--focus", "serve", "--hide", "parse");
  await drag(page, 0.1, 0.9);
  await box(page, "reply").dblclick();
  await page.fill("#search", "DECREF");
  await page.click("#table th button:text-is('Total')");
  await row(page, "Py_DECREF").first().click();
  const look = () => Promise.all(["graph", "table", "detail", "chips"].map((id) => text(page, id)));
  const before = await look();
  await open(await addressOf(page));
  assert.deepEqual(await look(), before);
  assert.equal(await page.inputValue("#search"), "DECREF");
  await open(`file://${inScratch("page.html")}#event=9&thread=9&focus=999&zoom=7-999&selected=999&range=5`);
  await assertTableIsTop(page);
});

pageTest("a deep zoom is in view after a reload, and its callers are all there", async (page, open) => {
  await open(pageOf(record("deep.txt", 10, (ms) => [["t", `${chain("f", 90)};${ms ? "other" : "goal"}`]])));
  await row(page, "goal").click();
  assert.ok(await isInView(page, box(page, "goal")));
  await open(await addressOf(page));
  assert.ok(await isInView(page, page.locator("#graph .cursor:text-is('goal')")));
  await box(page, "goal").dblclick();
  await open(await addressOf(page));
  assert.ok((await isInView(page, box(page, "goal"))) && (await isInView(page, box(page, "f89"))));
  await page.click("button:text-is('Bottom-up')");
  assert.ok(await isInView(page, box(page, "goal")));
  await page.click("button:text-is('Bottom-up')");
  assert.ok(await isInView(page, box(page, "goal")));
  await page.hover("#graph");
  // A busy browser drops a turn of the wheel that comes before it has painted the graph.
  for (const end = Date.now() + 20000; !(await box(page, "all").count()) && Date.now() < end; )
    await page.mouse.wheel(0, 5000);
  // The wheel may still be turning, so all are measured at once.
  const heights = await page.evaluate(() => {
    const boxes = Array.from(document.querySelectorAll("#graph > div > div"));
    return ["all", "t", "f0", "f1"].map((name) => boxes.find((one) => one.textContent === name).offsetTop);
  });
  assert.deepEqual(
    heights.map((y) => Math.round(heights[0] - y)),
    [0, 18, 36, 54],
  );
});

pageTest("a search is literal, and n marks each match in turn", async (page, open) => {
  await open(pageOf(input));
  await page.fill("#search", "[libz.so.1.2.13]");
  assert.equal(await text(page, "matched"), "16.7% matched");
  await page.fill("#search", "^(keys|zip)$");
  assert.equal(await text(page, "matched"), "0.0% matched");
  await page.click("button:text-is('.*')");
  for (const [name, place] of [
    ["zip", 1],
    ["keys", 2],
    ["zip", 1],
  ]) {
    await page.keyboard.press("n");
    assert.equal(await text(page, "matched"), `${place} of 2 · 36.7% matched`);
    assert.equal(await page.textContent("#graph .cursor"), name);
  }
  await open(await addressOf(page));
  assert.equal(await text(page, "matched"), "1 of 2 · 36.7% matched");
  const shadowOf = (which) => page.locator(which).evaluate((element) => getComputedStyle(element).boxShadow);
  assert.notEqual(await shadowOf("#graph .cursor"), await shadowOf("#graph .match:not(.cursor)"));
});

pageTest("bottom-up keeps to the thread that was zoomed into", async (page, open) => {
  await open(pageOf(input));
  await box(page, "zipper").dblclick();
  await page.click("button:text-is('Bottom-up')");
  assert.deepEqual([...new Set(await namesIn(page, "graph"))].sort(), [
    "[libz.so.1.2.13]",
    "all",
    "parse",
    "start",
    "zip",
    "zipper",
  ]);
});

pageTest("the keys work from the start and after a search, and a table is one stop", async (page, open) => {
  await open(pageOf(record("wide.txt", 2000, (ms) => [["t", `main;f${ms % 100 ? ms : ""}x`]])));
  await page.keyboard.press("/");
  await page.keyboard.type("fx");
  for (const key of ["Enter", "Escape", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#graph .cursor"), "main");
  assert.equal(
    await page.locator("#graph").evaluate((element) => getComputedStyle(element).outlineStyle),
    "solid",
  );
  await page.keyboard.press("Escape"); // Out of the zoom, and then of the search.
  await page.keyboard.press("Escape");
  assert.equal(await page.inputValue("#search"), "");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.textContent("#table [aria-selected=true] code"), "fx");
  for (let stop = 0; stop < 4; stop++) await page.keyboard.press("Tab");
  assert.ok(await page.evaluate(() => Boolean(document.activeElement.closest("#detail"))));
});

pageTest("a row selects its own module's function alone, until the next search", async (page, open) => {
  await open(pageOf(input));
  await row(page, "Py_DECREF").filter({ hasText: "liba.so" }).click();
  assert.equal(await page.locator("#graph .selected").count(), 1);
  assert.equal(await page.locator("#graph .match").count(), 0);
  assert.deepEqual((await namesIn(page, "callers")).slice(0, 2), ["Py_DECREF", "reply"]);
  await page.fill("#search", "DECREF");
  assert.equal(await page.locator("#table [aria-selected=true], #graph .selected").count(), 0);
});

pageTest("the headline undoes filters, and does not guess which module it means", async (page, open) => {
  await open(pageOf(input));
  await row(page, "zip").click();
  await page.click("#detail button:text-is('Focus')");
  await page.click("header li:has-text('Burst') button:text-is('show')");
  await page.mouse.move(0, 0);
  await assertTableIsTop(page, "--time", "500ms..600ms");
  const twins = record("twins.txt", 100, (ms) => [["t", `main;work in /opt/${ms % 10 ? "a" : "b"}.so`]]);
  await open(pageOf(twins));
  await page.click("header button:has(code:text-is('work'))");
  assert.deepEqual(await cellsOf(page, "#table tbody tr"), [
    ["90.0%", "90.0%", "work"],
    ["10.0%", "10.0%", "work"],
  ]);
});

pageTest("a part of the time fills the strip, and a range is of whole buckets", async (page, open) => {
  await open(pageOf(input, "--time", "1s..1.2s"));
  await drag(page, 0.25, 0.5);
  assert.equal(await text(page, "chips"), "✕ 1.05 s to 1.1 s");
  const long = record("long.txt", 40000, (ms) => (ms % 100 ? [] : [["t", "main"]]));
  await open(`file://${pageOf(long)}#range=1001-1101`);
  assert.equal(await text(page, "chips"), "✕ 1 s to 1.104 s");
  assert.match(await text(page, "status"), /2 samples/);
});

pageTest("a thinned page has true totals, and marks what may be too low", async (page, open) => {
  const callers = (ms) => Array.from((ms * 7919).toString(4), (digit, row) => `f${row}_${digit}`).join(";");
  const bushy = record("bushy.txt", 20000, (ms) => [
    ["t", `main;${callers(ms)};${ms % 4 ? "" : "relay;"}leaf`],
  ]);
  await open(pageOf(bushy, "--max-size", "100KB"));
  assert.match(await text(page, "legend"), /frames under .* are left out/);
  await page.fill("#search", "relay");
  assert.deepEqual(await cellsOf(page, "#table tbody tr"), [["0.0%", "25.0%", "relay"]]);
  assert.equal(await text(page, "matched"), "≥0.0% matched");
  await page.fill("#search", "main");
  await drag(page, 0.25, 0.5);
  assert.deepEqual(await cellsOf(page, "#table tbody tr"), [["0.0%", "100.0%", "main"]]);
  await page.fill("#search", "leaf");
  assert.deepEqual(await cellsOf(page, "#table tbody tr"), [["100.0%", "≥100.0%", "leaf"]]);
});

pageTest("names stay text", async (page, open) => {
  const names = ["</script><img src=x onerror=alert(1)>", "</metadata>]]>", "a&b\"'"];
  await open(
    pageOf(
      record("names.txt", 10, () => [["<b>t</b>", names.join(";")]]),
      "--names",
      "raw",
    ),
  );
  assert.deepEqual(await namesIn(page, "graph"), ["all", "<b>t</b>", ...names]);
  await box(page, names[0]).click();
  assert.equal(await page.textContent("#detail .heading code"), names[0]);
  assert.equal(await page.locator("img, b").count(), 0);
});

const KERNEL = path.join(__dirname, "../../fixtures/release-0.1.0/inputs/kernel.xml");

pageTest("a kernel's page opens on stacks, has each event, and its tables sort", async (page, open) => {
  await open(pageOf(KERNEL));
  assert.equal(await page.locator("#event option:checked").textContent(), "off-cpu");
  await page.selectOption("#event", "page-alloc");
  const { functions } = JSON.parse(flamefold("top", KERNEL, "--event", "page-alloc", "--json"));
  assert.equal(await page.locator("#table tbody tr").count(), functions.length);
  const { threads } = JSON.parse(flamefold("report", KERNEL, "--json")).scheduling;
  const table = page.locator("table:has(th:text-is('Longest wait'))");
  const ordered = threads.sort((a, b) => b.running_ns - a.running_ns).map(({ name }) => name);
  for (const expected of [ordered[0], ordered.at(-1)]) {
    await table.locator("th:text-is('Running')").click();
    assert.equal(await table.locator("tbody code").first().textContent(), expected);
  }
});

// `speck` is far below a run of library frames, and is a thousandth of the base.
function comparison() {
  const deep = Array.from({ length: 70 }, (_, i) => `lib${i} in /usr/lib/libc.so`).join(";");
  const side = (name, specks) =>
    [0, 1, 2].map((run) =>
      record(`${name}${run}.txt`, 1999 + specks + run, (ms) => [
        ["t", ms < specks ? `main;${deep};speck` : `main;work${ms % 4}`],
      ]),
    );
  const output = inScratch("diff.html");
  flamefold("diff", "--base", ...side("base", 2), "--head", ...side("head", 202), "-o", output);
  return output;
}

pageTest(
  "a comparison has three sides, a plot of its runs, and a search that reaches any frame",
  async (page, open) => {
    await open(comparison());
    const share = async () =>
      (await box(page, "work0").boundingBox()).width / (await box(page, "all").boundingBox()).width;
    for (const [side, expected] of [
      ["Before", 500 / 2002],
      ["After", 500 / 2202],
      ["Difference", 1000 / 4204],
    ]) {
      await page.click(`#sides button:text-is('${side}')`);
      assert.ok(Math.abs((await share()) - expected) < 0.004, side);
    }
    assert.equal(await page.locator(".runs circle").count(), 6);
    await page.click("#sides button:text-is('Before')");
    for (const name of ["speck", "lib35"]) {
      await page.fill("#search", name);
      await page.keyboard.press("Enter");
      assert.ok(await isInView(page, box(page, name)), name);
    }
    await page.fill("#search", "");
    await page.click("header button:has(code:text-is('speck'))");
    assert.match(await text(page, "figures"), /^Total \+10\.0% \(2\.00 ms → 202 ms\)/);
  },
);

pageTest("a change has its colour only where it was tested", async (page, open) => {
  await open(comparison());
  const marked = () => page.locator("#table tr:has(td:first-child.marked) code").allTextContents();
  assert.deepEqual(await marked(), ["speck"]);
  await page.click("button:text-is('Bottom-up')");
  await page.locator("#graph > div > div", { hasText: /^sp/ }).hover();
  assert.equal(await text(page, "status"), "+10.0% (2.00 ms → 202 ms) · speck · app");
  await row(page, "work0").click();
  await page.click("#detail button:text-is('Hide')");
  assert.deepEqual(await marked(), []);
});

pageTest(
  "a suite's address holds what was chosen in a benchmark's frame",
  async (page, open) => {
    flamefold(
      "compare",
      "--merge",
      path.join(__dirname, "../../fixtures/stored/suite-1"),
      "-o",
      inScratch("suite.html"),
    );
    await open(inScratch("suite.html"));
    const pressed = () => page.frameLocator("iframe").locator("#sides [aria-pressed=true]").textContent();
    await page.frameLocator("iframe").locator("#sides button:text-is('After')").click();
    await open(await addressOf(page));
    assert.equal(await pressed(), "After");
  },
  { ready: "iframe" },
);

pageTest(
  "at 420 pixels nothing is off the side, and all text can be read",
  async (page, open) => {
    for (const make of [() => pageOf(input), () => pageOf(KERNEL), comparison]) {
      await open(make());
      await page.locator("#table tbody tr").first().click();
      await page.evaluate(() => document.querySelectorAll("details").forEach((one) => (one.open = true)));
      const faults = await page.evaluate(() => {
        const boxesOf = (selector) =>
          Array.from(document.querySelectorAll(selector), (one) => [one, one.getBoundingClientRect()]);
        const isOff = ([one, { left, right }]) =>
          left < 0 || right > innerWidth || one.scrollWidth > one.clientWidth + 1;
        const off = boxesOf("html, #search, #status, #figures, #graph, #table").filter(isOff);
        const tiny = boxesOf("svg text").filter(([, { height }]) => height > 0 && height < 9);
        return [...off, ...tiny].map(([one]) => one.id || one.tagName);
      });
      assert.deepEqual(faults, []);
    }
  },
  { viewport: { width: 420, height: 800 } },
);

pageTest(
  "the page, its graph and its plots follow the dark, until the reader chooses",
  async (page, open) => {
    await open(pageOf(KERNEL));
    const lightness = (element, property) =>
      element.evaluate((one, name) => {
        const context = document.createElement("canvas").getContext("2d");
        context.fillStyle = getComputedStyle(one)[name];
        context.fillRect(0, 0, 1, 1);
        return context.getImageData(0, 0, 1, 1).data[1];
      }, property);
    const look = () =>
      Promise.all([
        lightness(page.locator("body"), "backgroundColor"),
        lightness(box(page, "all"), "backgroundColor"),
        lightness(page.locator("main svg text").first(), "fill"),
      ]);
    const dark = await look();
    await page.click("button[title='Light or dark']");
    const light = await look();
    assert.ok(
      dark[0] < 40 && light[0] > 240 && dark[1] < light[1] && dark[2] > 128 && light[2] < 128,
      `${dark} ${light}`,
    );
  },
  { colorScheme: "dark" },
);

pageTest(
  "with no script the page has a picture and the tables",
  async (page, open) => {
    await open(pageOf(input));
    assert.ok(await page.isVisible("#explorer svg text:text-is('serve')"));
    assert.ok(await page.locator("table code:text-is('parse')").first().isVisible());
  },
  { javaScriptEnabled: false },
);

pageTest("an inlined call is paler where the colours go by module", async (page, open) => {
  const frames = ["1000 inner (inlined)", "1000 outer (/usr/lib/liba.so)", "2000 start (/usr/lib/liba.so)"];
  fs.writeFileSync(inScratch("inlined.txt"), `t 1/1 1.0: 1000 cpu-clock:\n\t${frames.join("\n\t")}\n\n`);
  await open(pageOf(inScratch("inlined.txt")));
  const colourOf = (name) => box(page, name).evaluate((node) => getComputedStyle(node).backgroundColor);
  assert.equal(await colourOf("outer"), await colourOf("start"));
  assert.notEqual(await colourOf("inner"), await colourOf("outer"));
});

"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { test } = require("node:test");
const Ajv = require("ajv");
const { render, releasedTemplates, pageTest, frame, labels, widthOf } = require("./support.js");

// In a window of 1,224 pixels the frames share 1,200, less 0.7 each for the gap between them.
const STACKS = {
  "main;parse;lex": 3000,
  "main;parse;alloc": 1000,
  "main;draw;alloc;alloc": 5995,
  "main;tiny;speck": 1,
  "main;draw": 4,
};
const graph = (...options) => render(STACKS, "graph", "graph.svg", ...options);
const text = (page, id) => page.locator(`#${id}`).textContent();
const chain = (name, length) => Array.from({ length }, (_, i) => name + i).join(";");

for (const options of [[], ["--no-embed"]]) {
  pageTest(`click zooms, and there is a way back ${options}`, async (page, open) => {
    await open(graph(...options));
    await frame(page, "parse").click();
    assert.deepEqual(await labels(page), ["all", "main", "parse", "alloc", "lex"]);
    assert.equal(await widthOf(page, "lex"), 899);
    await frame(page, "lex").hover();
    const self = options.length ? "self and hidden" : "self";
    assert.equal(
      await text(page, "details"),
      `total 30.0% (1 sample, 3,000 events) · ${self} 30.0% (1 sample, 3,000 events) · lex · main`,
    );
    await frame(page, "main").click();
    assert.equal(await widthOf(page, "lex"), 359);
    await page.click("#reset");
    assert.ok(await page.isDisabled("#reset"));
  });
}

pageTest("a long title stops short of the controls", async (page, open) => {
  const title = "<b>Slow</b> startup ".repeat(5).trim();
  await open(graph("--title", title));
  const [heading, search] = await Promise.all(
    ["#heading", "#search"].map((id) => page.locator(id).boundingBox()),
  );
  assert.ok(heading.width > 500 && heading.x + heading.width <= search.x);
  assert.equal(await text(page, "heading"), title);
  assert.equal(await page.getAttribute("#heading", "title"), title);
});

pageTest("search counts each stack once, within the zoom, hidden frames too", async (page, open) => {
  await open(graph());
  await page.fill("#search", "^alloc$");
  assert.equal(await text(page, "matched"), "70.0% matched");
  await frame(page, "parse").click();
  assert.equal(await text(page, "matched"), "25.0% matched");
  await page.click("#reset");
  await page.fill("#search", "speck");
  assert.equal(await text(page, "matched"), "<0.1% matched");
  await page.click("#next");
  assert.equal(await widthOf(page, "speck"), 1199);
  await page.click("#reset");
  await page.fill("#search", "(");
  assert.equal(await text(page, "matched"), "not a regex");
  await page.fill("#search", "lex|draw");
  for (const [button, name] of [
    ["#next", "draw"],
    ["#next", "lex"],
    ["#next", "draw"],
    ["#previous", "lex"],
  ]) {
    await page.click(button);
    assert.equal(await page.locator(".selected text").textContent(), name);
  }
});

pageTest("the keyboard moves, zooms and searches", async (page, open) => {
  await open(graph());
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.equal(await widthOf(page, "parse"), 1199);
  await page.keyboard.press("Backspace");
  assert.equal(await widthOf(page, "parse"), 479);
  await page.keyboard.type("/lex");
  for (const key of ["Escape", "n", "Enter"]) await page.keyboard.press(key);
  assert.equal(await widthOf(page, "lex"), 1199);
  for (const key of ["Escape", "Escape"]) await page.keyboard.press(key);
  assert.equal(await widthOf(page, "lex"), 359);
  assert.equal(await page.locator("#search").evaluate((input) => input.value), "");
});

pageTest("the fragment keeps zoom and search, and Back undoes a zoom", async (page, open) => {
  await open(graph());
  await page.fill("#search", "l.x|&");
  await frame(page, "parse").click();
  const address = page.url();
  await page.goBack();
  assert.equal(await widthOf(page, "parse"), 479);
  await open(address);
  assert.equal(await widthOf(page, "parse"), 1199);
  assert.equal(await text(page, "matched"), "75.0% matched");
  await open(`${address.split("#")[0]}#zoom=99999&opened=-4`);
  assert.equal(await widthOf(page, "parse"), 479);
});

pageTest("it fits the window, and zooming reveals narrow frames", async (page, open) => {
  await open(render({ big: 9900, "small;wide": 95, "small;speck": 5 }, "graph", "narrow.svg"));
  assert.equal(await page.locator("#frames rect").count(), 4);
  await page.locator("#frames rect").nth(2).click();
  assert.ok((await labels(page)).includes("speck"));
  await page.setViewportSize({ width: 624, height: 700 });
  await page.waitForFunction(() => document.querySelector("#frames rect").getAttribute("width") < 600);
  assert.equal(await widthOf(page, "small"), 599);
});

const TALL = {
  [`main;slow;std::match;${chain("std::step", 60)}`]: 6,
  [`main;${"walk;visit;".repeat(40)}leaf`]: 4,
};

pageTest("a simplified graph shows everything on zooming, or with one toggle", async (page, open) => {
  await open(render(TALL, "graph", "tall.svg"));
  assert.deepEqual(await labels(page), ["all", "main", "slow", "std::match", "walk", "visit", "leaf"]);
  assert.match(await text(page, "notice"), /library internals are collapsed and recursion is folded/);
  await page.fill("#search", "step59");
  assert.equal(await text(page, "matched"), "60.0% matched");
  assert.deepEqual(await page.locator(".match text").allTextContents(), ["std::match"]);
  await frame(page, "slow").click();
  assert.equal((await labels(page)).at(-1), "std::step59");
  await page.keyboard.press("Backspace");
  assert.equal((await labels(page)).length, 2 + 62 + 81);
  await page.click("#reset");
  await page.click("#all");
  assert.equal((await labels(page)).length, 2 + 62 + 81);
  assert.equal(await text(page, "notice"), "");
});

// A user may have replaced either script, or both, with a copy of the release's.
for (const names of [["graph.js"], ["stacks.js"], ["graph.js", "stacks.js", "graph.css"]]) {
  pageTest(`the templates of release 0.1.0 still work: ${names}`, async (page, open) => {
    const templates = releasedTemplates(names);
    await open(render(TALL, "graph", "tall.svg", "--templates", templates));
    assert.match(await text(page, "notice"), /recursion is folded. Zoom in/);
    await frame(page, "slow").click();
    assert.equal((await labels(page)).at(-1), "std::step59");
    await open(graph("--no-embed", "--templates", templates));
    await frame(page, "parse").click();
    assert.deepEqual(await labels(page), ["all", "main", "parse", "alloc", "lex"]);
  });
}

pageTest("with no profile, the script does not claim to see what is hidden", async (page, open) => {
  await open(render(TALL, "graph", "bare.svg", "--no-embed"));
  await frame(page, "slow").click();
  await page.fill("#search", "step59");
  assert.equal(await text(page, "matched"), "0.0% matched in drawn frames");
  assert.match(await text(page, "notice"), /library internals are collapsed/);
});

pageTest("the script draws what the file shows without it", async (page, open) => {
  const names = {
    "a::b::a_long_function_name_here": 1,
    "com.example.Type.method": 1,
    "plain_name_that_is_long.part.0": 1,
    é漢字漢字漢字漢字漢字: 1,
    "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿ_halfwidth": 1,
    "e\u0301e\u0301e\u0301e\u0301_with_combining_marks": 1,
  };
  for (const options of [[], ["--icicle"], ["--reverse"]]) {
    const file = render({ ...TALL, ...names }, "graph", "same.svg", "--width", "1224", ...options);
    await open(file);
    const [drawn, stored] = await page.evaluate(
      (source) =>
        [document, new DOMParser().parseFromString(source, "image/svg+xml")].map((root) =>
          Array.from(root.querySelectorAll("#frames rect"), (rect) =>
            [
              rect.getAttribute("y"),
              rect.getAttribute("fill"),
              rect.parentNode.querySelector("text")?.textContent,
            ].join(),
          ),
        ),
      fs.readFileSync(file, "utf8"),
    );
    assert.deepEqual(drawn, stored);
  }
});

pageTest("a stack 5,000 frames deep can be followed to its end", async (page, open) => {
  await open(render({ [chain("f", 5000)]: 1 }, "graph", "deep.svg"));
  assert.ok((await page.locator("#flamefold").getAttribute("height")) <= 900);
  for (let zooms = 0; (await labels(page)).at(-1) !== "f4999"; zooms++) {
    assert.ok(zooms < 8);
    await page.locator("#frames g g").last().dispatchEvent("click");
  }
});

const HOSTILE = ["</script><img src=x onerror=alert(1)>", "]]>", "a&b\"'"];

pageTest(
  "the page has a sortable table that highlights in both directions of the graph",
  async (page, open) => {
    await open(render({ ...STACKS, [`main;${HOSTILE.join(";")}`]: 10000 }, "report", "page.html"));
    const names = () => page.locator("#functions td:nth-child(4)").allTextContents();
    for (const name of HOSTILE)
      assert.ok((await names()).includes(name) && (await labels(page)).includes(name));
    await page.click("#functions th:text-is('Total')");
    assert.equal((await names())[0], "main");
    await page.click("#functions th:text-is('Total')");
    assert.equal((await names()).at(-1), "main");
    await page.click("#functions code:text-is('alloc')");
    assert.equal(await text(page, "matched"), "35.0% matched");
    assert.equal(await page.locator("#frames .match").count(), 3);
    await page.click("#flip");
    await frame(page, "lex").click();
    assert.deepEqual(await labels(page), ["all", "lex", "parse", "main"]);
  },
);

pageTest(
  "with no script the graph is still drawn",
  async (page, open) => {
    await open(graph());
    assert.equal(await widthOf(page, "lex"), 352);
  },
  { javaScriptEnabled: false },
);

test("the speedscope export follows its schema", () => {
  const schema = JSON.parse(
    fs.readFileSync(require.resolve("speedscope/dist/release/file-format-schema.json")),
  );
  const file = JSON.parse(fs.readFileSync(render(STACKS, "save", "x.speedscope.json")));
  const validate = new Ajv({ strict: false }).compile(schema);
  assert.ok(validate(file), JSON.stringify(validate.errors));
  const [{ samples, weights }] = file.profiles;
  const stacks = samples.map((stack, i) => [
    stack.map((index) => file.shared.frames[index].name).join(";"),
    weights[i],
  ]);
  assert.deepEqual(Object.fromEntries(stacks), STACKS);
});

pageTest("a differential graph keeps its colours and figures when zoomed", async (page, open) => {
  const file = `${graph()}.diff.svg`;
  const input = "main;work;steady 4001 4001\nmain;work;grown 500 3000\nmain;lost 900 0\n";
  execFileSync(process.env.FLAMEFOLD, ["diff", "-", "-o", file], { input });
  await open(file);
  assert.equal(await frame(page, "lost").getAttribute("text-decoration"), "line-through");
  await frame(page, "work").click();
  assert.deepEqual(await labels(page), ["all", "main", "work", "grown", "steady"]);
  assert.equal(await frame(page, "grown").locator("rect").getAttribute("fill"), "#ee5546");
  await frame(page, "grown").hover();
  assert.match(
    await text(page, "details"),
    /^base 500 units, head 3,000 units: \+46\.3% .* ×6 of itself/,
  );
});

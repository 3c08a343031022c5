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
// page.url() learns of a new fragment only some time after the page has it.
const addressOf = (page) => page.evaluate(() => location.href);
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
  await page.click("#regex");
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
  await page.click("#regex");
  await page.fill("#search", "l.x|&");
  await frame(page, "parse").click();
  const address = await addressOf(page);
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
  // There is room for 45 rows, so the first 19 steps are hidden.
  const steps = chain("std::step", 60).split(";").slice(19);
  const names = ["all", "main", "slow", "std::match", ...steps, "walk", "visit", "leaf"];
  assert.deepEqual(await labels(page), names);
  const edged = page.locator("#frames g g:has(path) text");
  assert.deepEqual(await edged.allTextContents(), ["std::match", "visit"]);
  assert.match(await text(page, "notice"), /library internals are collapsed and recursion is folded/);
  await page.fill("#search", "step18");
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

// A user may have replaced any of these with a copy of the release's.
for (const names of [["graph.js"], ["stacks.js"], ["graph.css"], ["graph.js", "stacks.js", "graph.css"]]) {
  pageTest(`the templates of release 0.1.0 still work: ${names}`, async (page, open) => {
    const templates = releasedTemplates(names);
    await open(render(TALL, "graph", "tall.svg", "--templates", templates));
    assert.match(await text(page, "notice"), /recursion is folded. .*Zoom in/);
    await frame(page, "slow").click();
    assert.equal((await labels(page)).at(-1), "std::step59");
    await page.click("#flip");
    assert.ok((await labels(page)).includes("std::step59"));
    await open(graph("--no-embed", "--templates", templates));
    await frame(page, "parse").click();
    assert.deepEqual(await labels(page), ["all", "main", "parse", "alloc", "lex"]);
  });
}

function ownTemplates(files) {
  const directory = releasedTemplates([]);
  for (const name in files) fs.writeFileSync(`${directory}/${name}`, files[name]);
  return directory;
}

pageTest("a user's own graph.js is left as it is, and may use any name", async (page, open) => {
  const script = `const figures = \`a
    // b\`;
    Object.assign(document.documentElement.dataset, { ready: figures, top: typeof stacks.decode }); // End`;
  const file = graph("--templates", ownTemplates({ "graph.js": script }));
  await open(file);
  assert.equal(await page.getAttribute("#flamefold", "data-ready"), "a\n    // b");
  assert.equal(await page.getAttribute("#flamefold", "data-top"), "function");
  assert.doesNotMatch(fs.readFileSync(file, "utf8"), /GraphController|@param/);
});

pageTest("one module can be replaced, and none is visible to a page", async (page, open) => {
  const script = "const captions = { fit: (name) => name.toUpperCase() }; // End";
  await open(graph("--templates", ownTemplates({ "captions.js": script })));
  assert.deepEqual((await labels(page)).slice(0, 2), ["ALL", "MAIN"]);
  assert.equal(await page.evaluate("typeof captions + typeof figures"), "undefinedundefined");
});

pageTest("with no profile, the script does not claim to see what is hidden", async (page, open) => {
  await open(render(TALL, "graph", "bare.svg", "--no-embed"));
  await frame(page, "slow").click();
  await page.fill("#search", "step18");
  assert.equal(await text(page, "matched"), "0.0% matched in drawn frames");
  assert.match(await text(page, "notice"), /library internals are collapsed/);
});

pageTest("the script draws what the file shows without it", async (page, open) => {
  const names = {
    "a::b::a_long_function_name_here": 1,
    "com.example.Type.method": 1,
    "plain_name_that_is_long.part.0": 1,
    é漢字漢字漢字漢字漢字: 1,
    ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿ_halfwidth: 1,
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

pageTest("a search is literal unless an expression is asked for", async (page, open) => {
  const file = render({ "main;in [libz.so.1]": 1, "main;lex": 3 }, "graph", "literal.svg");
  const result = async () => [await text(page, "matched"), await page.getAttribute("#regex", "aria-pressed")];
  await open(file);
  await page.fill("#search", "[libz.so.1]");
  assert.deepEqual(await result(), ["25.0% matched", "false"]);
  await open(await addressOf(page));
  assert.deepEqual(await result(), ["25.0% matched", "false"]);
  await page.click("#regex");
  await open(await addressOf(page));
  assert.deepEqual(await result(), ["100.0% matched", "true"]);
  await open(`${file}#search=%5El.x%24`); // As release 0.1.0 wrote it.
  assert.deepEqual(await result(), ["75.0% matched", "true"]);
  await open(file);
  await page.evaluate(() => {
    document.getElementById("flamefold").dispatchEvent(new CustomEvent("search", { detail: "^l.x$" }));
  });
  assert.deepEqual(await result(), ["75.0% matched", "true"]);
});

const look = (locator) =>
  locator.locator("rect").evaluate((rect) => {
    const { fill, strokeWidth, strokeDasharray } = getComputedStyle(rect);
    return { fill, strokeWidth, strokeDasharray };
  });

pageTest("the current match is marked and numbered", async (page, open) => {
  await open(graph());
  await page.keyboard.type("/alloc");
  for (const key of ["Escape", "n", "n"]) await page.keyboard.press(key);
  assert.equal(await text(page, "position"), "2 of 3");
  const current = await look(page.locator(".selected"));
  const other = await look(page.locator(".match:not(.selected)").first());
  assert.deepEqual([current.strokeWidth, other.strokeWidth], ["2px", "0.5px"]);
  assert.notEqual(current.fill, other.fill);
  await page.fill("#search", "lex");
  assert.equal(await text(page, "position"), "");
});

pageTest("a frame that only hides a match looks different, and says why", async (page, open) => {
  await open(render(TALL, "graph", "tall.svg"));
  await page.fill("#search", "step1");
  const [host, match] = await Promise.all(["std::match", "std::step19"].map((n) => look(frame(page, n))));
  assert.deepEqual([host.strokeDasharray, match.strokeDasharray], ["4px, 2px", "none"]);
  assert.notEqual(host.fill, match.fill);
  assert.match(await text(page, "notice"), /Dashed frames hide a match/);
  await frame(page, "std::match").hover();
  assert.match(await text(page, "details"), /std::match · hides the match std::step1 /);
  await page.fill("#search", "std::");
  assert.equal((await look(frame(page, "std::match"))).strokeDasharray, "none");
  assert.doesNotMatch(await text(page, "notice"), /Dashed/);
});

pageTest("callers that are left out of a deep zoom are marked", async (page, open) => {
  await open(render({ [chain("f", 30)]: 1 }, "graph", "callers.svg"));
  const names = chain("f", 30).split(";");
  await frame(page, "f25").click();
  assert.deepEqual(await labels(page), ["all", "… 15 more callers", ...names.slice(15)]);
  await frame(page, "… 15 more callers").click();
  assert.deepEqual(await labels(page), ["all", "… 4 more callers", ...names.slice(4)]);
  await frame(page, "f11").click();
  assert.deepEqual(await labels(page), ["all", ...names]);
  await open(render(TALL, "graph", "tall.svg"));
  await frame(page, "std::step20").click();
  assert.deepEqual(await page.locator(".caller:has(path) text").allTextContents(), ["std::match"]);
});

pageTest("Bottom-up keeps to the zoomed frame, and gives the zoom back", async (page, open) => {
  await open(graph());
  await frame(page, "parse").click();
  await page.click("#flip");
  await page.fill("#search", "alloc");
  await open(await addressOf(page));
  assert.deepEqual(await labels(page), ["all in parse", "alloc", "parse", "lex", "parse"]);
  assert.equal(await text(page, "matched"), "25.0% matched");
  await frame(page, "lex").click();
  await page.click("#flip");
  assert.deepEqual(await labels(page), ["all", "main", "parse", "alloc", "lex"]);
  await page.click("#flip");
  await page.click("#reset");
  assert.deepEqual((await labels(page)).slice(0, 4), ["all", "alloc", "alloc", "draw"]);
  await open(`${await addressOf(page)}&within=99999`);
  assert.equal((await labels(page))[0], "all");

  await open(render(TALL, "graph", "tall.svg"));
  await frame(page, "walk").click();
  await page.click("#flip");
  assert.deepEqual((await labels(page)).slice(0, 3), ["all in walk", "leaf", "visit"]);
  await page.click("#flip");
  assert.equal(await widthOf(page, "walk"), 1199);
});

// The texts and controls of the header that leave the window, or lie on each other or on the frames.
const misplaced = (page) =>
  page.evaluate(() => {
    const floor = document.querySelector("#frames").getBoundingClientRect().top;
    const parts = Array.from(document.querySelectorAll("#header text > tspan, .toolbar > *"))
      .map((part) => ({ name: part.id || part.textContent, box: part.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    const overlap = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const isAstray = ({ box }) =>
      box.left < 0 ||
      box.right > innerWidth ||
      box.bottom > floor ||
      parts.some((other) => other.box !== box && overlap(box, other.box));
    return parts.filter(isAstray).map(({ name }) => name);
  });

for (const width of [320, 420, 800, 1000]) {
  pageTest(
    `the header fits a window of ${width} pixels`,
    async (page, open) => {
      await open(render(TALL, "graph", "tall.svg", "--subtitle", "of many words ".repeat(8)));
      assert.deepEqual(await misplaced(page), []);
      await page.fill("#search", "step");
      await page.click("#next");
      assert.match(await text(page, "details"), /total 60\.0% \(1 sample, 6 events\).*self.* 0 events\)/);
      assert.deepEqual(await misplaced(page), []);
    },
    { viewport: { width, height: 1300 } },
  );
}

pageTest("wrapping keeps the warning of an incomplete recording", async (page, open) => {
  const file = `${graph()}.cut.svg`;
  const sample = "sample:\nevent_count: 1\nvaddr_in_file: 1\nfile: /a\nsymbol: f\n";
  const options = { input: `meta_info:\nevent_type: cycles\n${sample}sample:\nevent_co`, stdio: "pipe" };
  execFileSync(process.env.FLAMEFOLD, ["graph", "-", "-o", file], options);
  await page.setViewportSize({ width: 260, height: 700 });
  await open(file);
  const parts = await page.locator("#header [font-weight=bold]").allTextContents();
  assert.deepEqual(parts, ["Incomplete: the recording was cut ", "short."]);
});

// Whether a pointer could reach the frame: it is in the window, and not under the header.
const isInView = (page, name) =>
  frame(page, name).evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

for (const options of [[], ["--icicle"]]) {
  pageTest(`the zoomed frame is in view after opening, reloading and Back ${options}`, async (page, open) => {
    await open(render(TALL, "graph", "tall.svg", ...options));
    await frame(page, "walk").click();
    await open(await addressOf(page));
    assert.ok(await isInView(page, "walk"));
    await frame(page, "visit").click();
    await page.evaluate(() => scrollTo(0, scrollY ? 0 : 9999));
    await page.reload();
    await page.waitForSelector("#flamefold[data-ready]");
    assert.ok(await isInView(page, "visit"));
    await page.click("#flip");
    await page.goBack();
    await page.waitForSelector("#flip[aria-pressed=false]");
    assert.ok(await isInView(page, "visit"));
  });
}

pageTest("the toggles leave the graph in view, also within a long page", async (page, open) => {
  const file = render(TALL, "graph", "tall.svg");
  const space = '<div style="height: 3000px"></div>';
  fs.writeFileSync(`${file}.html`, `<!doctype html><meta charset="utf-8">${fs.readFileSync(file)}${space}`);
  for (const address of [file, `${file}.html`]) {
    await open(address);
    for (const [button, name] of [
      ["#all", "std::step20"],
      ["#all", "std::step30"],
      ["#all", "std::step20"],
      ["#flip", "std::step40"],
    ]) {
      await page.locator(button).dispatchEvent("click");
      assert.ok((await isInView(page, "all")) && (await isInView(page, name)), `${button} ${name}`);
    }
  }
});

const HOSTILE = ["</script><img src=x onerror=alert(1)>", "]]>", "a&b\"'"];

pageTest(
  "a page with the released page.js has a table that sorts, and highlights in the SVG",
  async (page, open) => {
    const stacks = { ...STACKS, [`main;${HOSTILE.join(";")}`]: 10000 };
    await open(render(stacks, "report", "page.html", "--templates", releasedTemplates(["page.js"])));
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
  const emphasised = await page.locator("#header [font-weight=bold]").allTextContents();
  assert.deepEqual(emphasised, ["base (before)", "head (after)"]);
  assert.equal(await frame(page, "lost").getAttribute("text-decoration"), "line-through");
  await frame(page, "work").click();
  assert.deepEqual(await labels(page), ["all", "main", "work", "grown", "steady"]);
  assert.equal(await frame(page, "grown").locator("rect").getAttribute("fill"), "#ee5546");
  await frame(page, "grown").hover();
  assert.match(await text(page, "details"), /^base 500 units, head 3,000 units: \+46\.3% .* ×6 of itself/);
});

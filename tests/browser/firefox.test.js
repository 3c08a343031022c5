// Firefox has no driver in Debian. So the page and the SVG get a script that uses them and reports back.
"use strict";
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const { test } = require("node:test");
const { record, inScratch, flamefold } = require("./support.js");

async function useThePage() {
  const texts = (selector, where = document) =>
    Array.from(where.querySelectorAll(selector), (one) => one.textContent);
  const until = async (condition) => {
    while (!condition()) await new Promise((done) => setTimeout(done, 20));
  };
  const svg = () => document.querySelector("#svg").contentDocument;
  await until(() => document.querySelector("#explorer[data-ready]") && svg()?.querySelector("[data-ready]"));
  const boxes = () => Array.from(document.querySelectorAll("#graph > div > div"));
  const result = { svg: texts("#frames text", svg()), all: texts("#graph > div > div") };
  boxes()
    .find((box) => box.textContent === "parse")
    .dispatchEvent(new MouseEvent("click", { bubbles: true }));
  result.callers = texts("#callers > div > div");
  Object.assign(document.querySelector("#search"), { value: "leaf" }).dispatchEvent(new Event("input"));
  document.querySelector("button[title='Next match']").click();
  const [frame, graph] = ["#graph .cursor", "#graph"].map((one) =>
    document.querySelector(one).getBoundingClientRect(),
  );
  result.isInView = frame.top >= graph.top && frame.bottom <= graph.bottom;
  result.matched = texts("#matched")[0];
  return result;
}

// The server is Firefox's proxy too, so that nothing that Firefox does by itself leaves this machine.
function makeProfile(port) {
  const profile = inScratch("firefox");
  const settings = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const lines = Object.entries(settings).map(
    ([key, value]) => `user_pref("network.proxy.${key}", ${JSON.stringify(value)});\n`,
  );
  fs.mkdirSync(profile);
  fs.writeFileSync(`${profile}/user.js`, `${lines.join("")}user_pref("network.dns.disabled", true);\n`);
  return profile;
}

test("the page and the SVG work in Firefox", { timeout: 180000 }, async (context) => {
  const deep = Array.from({ length: 80 }, (_, i) => `f${i}`).join(";");
  const input = record("in.txt", 100, (ms) => [["t", ms < 25 ? `main;${deep};leaf` : "main;parse"]]);
  const report = (outcome) => fetch("/result", { method: "POST", body: JSON.stringify(outcome) });
  const files = {
    "/page.html": `${flamefold("report", input, "--output-format", "html")}
      <iframe id="svg" src="graph.svg" width="1200"></iframe>
      <script>(${useThePage})().catch(String).then(${report})</script>`,
    "/graph.svg": flamefold("graph", input, "-o", "-"),
  };
  const server = http.createServer(async (request, response) => {
    if (request.url === "/result") server.emit("result", JSON.parse(Buffer.concat(await request.toArray())));
    const type = request.url.endsWith(".svg") ? "image/svg+xml" : "text/html";
    response.writeHead(files[request.url] ? 200 : 404, { "Content-Type": type }).end(files[request.url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const profile = makeProfile(port);
  const firefox = spawn(
    "firefox-esr",
    ["--headless", "--no-remote", "--profile", profile, `http://127.0.0.1:${port}/page.html`],
    {
      env: { ...process.env, HOME: profile },
      stdio: "ignore",
      detached: true,
    },
  );
  try {
    await once(firefox, "spawn");
    const [result] = await once(server, "result", { signal: context.signal });
    assert.deepEqual(result.all?.slice(0, 4), ["all", "t", "main", "f0"], JSON.stringify(result));
    assert.deepEqual(result.callers, ["parse", "main", "t"]);
    assert.deepEqual([result.matched, result.isInView], ["1 of 1 · 25.0% matched", true]);
    assert.ok(result.svg.includes("parse"));
  } finally {
    server.close();
    server.closeAllConnections();
    if (firefox.pid) await Promise.all([once(firefox, "exit"), process.kill(-firefox.pid, "SIGKILL")]);
  }
});

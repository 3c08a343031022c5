// A workload for the gate's benchmark, compiled at run time and with a garbage collector at work.
// Usage: node --perf-basic-prof events.js [small|new|large AMOUNT]; AMOUNT adds work to one function.
"use strict";

const [ROUNDS, EVENTS] = [60, 5000];
const extra = (kind) => (process.argv[2] === kind ? Number(process.argv[3]) : 0);
let seed = 1;
let sink = 0;

function generate() {
  const events = [];
  for (let id = 0; id < EVENTS; id++) {
    seed = (seed * 48271) % 2147483647;
    events.push({ id, user: `user${seed % 700}`, path: `/shop/item/${seed % 9001}`, ms: seed % 977 });
  }
  return events;
}

const serialize = (events) => JSON.stringify(events);
const parse = (text) => JSON.parse(text);

function route(events) {
  for (const event of events) sink += /^\/(\w+)\/(\w+)\/(\d+)$/.exec(event.path)[3].length;
}

function group(events) {
  const byUser = new Map();
  for (const event of events) {
    if (!byUser.has(event.user)) byUser.set(event.user, []);
    byUser.get(event.user).push(event);
  }
  return byUser;
}

function percentiles(events) {
  sink += events.map((event) => event.ms).sort((a, b) => a - b)[EVENTS / 2];
}

function render(byUser) {
  const lines = [];
  for (const [user, events] of byUser) lines.push(`${user}: ${events.map((e) => e.ms.toFixed(1)).join()}`);
  sink += lines.join("\n").length;
}

function simulate(steps) {
  let x = 0.3;
  for (let i = 0; i < steps; i++) x = 3.9 * x * (1 - x);
  sink += x;
}

function checksum(events, count) {
  let hash = 0;
  for (let i = 0; i < count; i++) {
    const { path } = events[i % EVENTS];
    for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) | 0;
  }
  sink += hash;
}

function audit(events, count) {
  for (let i = 0; i < count; i++) sink += events[i % EVENTS].path.split("/").length;
}

for (let round = 0; round < ROUNDS; round++) {
  const events = parse(serialize(generate()));
  route(events);
  percentiles(events);
  render(group(events));
  simulate(1500000 + 100 * extra("large"));
  checksum(events, 2 * EVENTS + extra("small"));
  if (extra("new")) audit(events, extra("new"));
}
process.exitCode = sink === 1 ? 1 : 0;

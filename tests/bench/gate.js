// Records real workloads beside two noisy neighbours, and prints how often the gate is right.
// Usage: FLAMEFOLD=PROGRAM node gate.js DIRECTORY report|tuning [TRIALS]
//
// Live trials are whole runs of `record --runs auto`, and there is time for only a few. So their
// pairs are also pooled, and many more trials are replayed on draws from the pool. Recordings
// that are already in the directory are used again.
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { flamefold, run, enter, printTable } = require("./support.js");
const workloads = require("./gate/workloads.js");

const [directory, setName, trials = 6] = process.argv.slice(2);
const [REPLAYS, NULL_SECONDS] = [100, 60];

let seed = 1;
const randomBelow = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const draw = (items, count) => {
  const left = [...items];
  return Array.from({ length: count }, () => left.splice(randomBelow(left.length), 1)[0]);
};
const sum = (values) => values.reduce((a, b) => a + b, 0);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rate = (trial) => (100 * Array.from({ length: REPLAYS }, trial).filter(Boolean).length) / REPLAYS;
const percent = (value) => `${Number(value.toFixed(2))}%`;

// Returns the comparison, with the seconds that it took and its pairs of files.
function record(name, base, head, ...options) {
  const folder = name.replace(/[^\w.+]+/g, "-");
  if (!fs.existsSync(`${folder}/seconds`)) {
    console.error(`recording ${name}`);
    const start = Date.now();
    const [before, after] = [base, head].map((command) => `${command} >/dev/null`);
    run(flamefold, "record", "--base-cmd", before, "--head-cmd", after, "-o", folder, options.flat());
    fs.writeFileSync(`${folder}/seconds`, String((Date.now() - start) / 1000));
  }
  const result = JSON.parse(fs.readFileSync(`${folder}/diff.json`));
  const pairs = result.base.runs.map((one, i) => [one.path, result.head.runs[i].path]);
  return { ...result, pairs, seconds: Number(fs.readFileSync(`${folder}/seconds`)) };
}

const auto = (seconds = 120, threshold = 1) => ["--max-time", seconds, "--threshold", threshold];

const compare = (base, head, ...options) =>
  JSON.parse(run(flamefold, "diff", "--json", "--limit", 1, options, "--base", base, "--head", head));
const comparePairs = (pairs, ...options) =>
  compare(pairs.map(([base]) => base), pairs.map(([, head]) => head), ...options);

// Looks when `record --runs auto` would, had the pairs come in this order.
function replay(pairs, threshold = 1) {
  for (let look = 3; ; look += look >> 1) {
    const result = comparePairs(pairs.slice(0, look), "--threshold", threshold);
    if (result.settled || look >= pairs.length) return result;
  }
}

// Runs that followed each other, for each side. One side comes right after the other, or they are from
// any two stretches of time, as with a stored baseline.
function stretches(base, head, count, isAdjacent) {
  const starts = [0, 0];
  const fits = (distance) => (isAdjacent ? distance === count : distance > (base === head ? count : 0));
  const places = base.length - count + 1;
  while (!fits(Math.abs(starts[0] - starts[1]))) starts[randomBelow(2)] = randomBelow(places);
  const [first, second] = draw(starts, 2);
  return [base.slice(first, first + count), head.slice(second, second + count)];
}

const ratesApart = (base, head, count, counts) =>
  [true, false]
    .map((isAdjacent) => percent(rate(() => counts(compare(...stretches(base, head, count, isAdjacent))))))
    .join(", ");

const fails = (result) => result.verdict === "regression";

function isCaught(result, { blamed }) {
  return fails(result) && (blamed ? result.regressions[0]?.function === blamed : result.measures.wall.failed);
}

// A low threshold keeps the trials from stopping early, and lets through the most false alarms.
function recordSame([name, command]) {
  const together = record(`${name} together`, command, command, "--together", auto(NULL_SECONDS, 0.25));
  return { name, together, inTurn: record(`${name} in turn`, command, command, auto(2 * NULL_SECONDS)) };
}

function falseAlarms({ name, together, inTurn }) {
  const shuffled = ({ pairs }) => draw(pairs, pairs.length).map((pair) => draw(pair, 2));
  const runs = inTurn.pairs.flat();
  const rates = [
    rate(() => fails(replay(shuffled(together), 0.25))),
    rate(() => fails(replay(shuffled(inTurn)))),
  ];
  const apart = [1, 3, 5].map((count) => ratesApart(runs, runs, count, fails));
  const bounds = [together, inTurn].map((result) => percent(result.detectable_percent)).join(", ");
  return [name, `${[together, inTurn].filter(fails).length} of 2`, ...rates.map(percent), ...apart, bounds];
}

// The function does more by the factor that adds the percentage, going by its share.
function headOf({ base, head, blamed, percent: added, sleeps }) {
  if (head) return head;
  const { functions, total, measures } = record(`${base} shares`, base, base, "--runs", 4);
  if (sleeps) return `${base}; sleep ${((sleeps * measures.wall.before) / 1e9).toFixed(2)}`;
  const { before, after } = functions.find((row) => row.function === blamed).charged;
  return `${base} ${blamed} ${1 + ((added / 100) * (total.before + total.after)) / (before + after)}`;
}

function recordSlowed(slowed) {
  const { title, base, seconds, threshold } = slowed;
  const count = seconds > 120 ? Math.ceil(trials / 2) : Number(trials);
  const head = headOf(slowed);
  const once = (_, i) => record(`${title} ${i}`, base, head, "--together", auto(seconds, threshold));
  return { ...slowed, live: Array.from({ length: count }, once) };
}

function describeEffect(result, blamed) {
  if (!blamed) return `wall time +${percent(result.measures.wall.percent_of_total)}`;
  const { charged } = result.functions.find((row) => row.function === blamed);
  return `${percent((100 * charged.before) / result.total.before)} + ${percent(charged.percent_of_total)}`;
}

// A replay gets the pairs that fit in the time, at the pace of the live trials. It says little
// unless the pool is larger than that, and cannot choose which pairs are also run alone.
function detection(slowed) {
  const { title, live, blamed, seconds, threshold } = slowed;
  const pool = live.flatMap((result) => result.pairs);
  const times = live.map((result) => result.seconds);
  const fitting = Math.floor(((seconds ?? 120) * pool.length) / sum(times));
  const count = Math.min(fitting, Math.floor(pool.length * 0.6));
  const replayed = () => percent(rate(() => isCaught(replay(draw(pool, count), threshold), slowed)));
  return [
    title,
    describeEffect(comparePairs(pool, "--limit", 0), blamed),
    `${live.filter((result) => isCaught(result, slowed)).length} of ${live.length}`,
    `${median(times).toFixed(0)} s, ${Math.max(...times).toFixed(0)} s`,
    blamed && count >= 3 ? `${replayed()} with ${count} of ${pool.length} pairs` : "",
  ];
}

function detectionApart(slowed, { pairs }) {
  const [base, head] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const caught = ratesApart(base, head, 3, (result) => isCaught(result, slowed));
  const effect = describeEffect(comparePairs(pairs, "--limit", 0), slowed.blamed);
  return ["Not pairs, 3 runs: 2% in a small function", effect, "", "", caught];
}

// The standard deviation of a pair's difference in CPU time, on one CPU and in turn.
function spreadWithThreads([name, command]) {
  const spreads = [["--together"], []].map((way) => {
    const { base, head } = record(`${name} threads ${way}`, command, command, "--runs", 14, way);
    const ratios = base.runs.map((one, i) => (100 * head.runs[i].weight) / one.weight);
    const mean = sum(ratios) / ratios.length;
    return Math.sqrt(sum(ratios.map((ratio) => (ratio - mean) ** 2)) / (ratios.length - 1));
  });
  return [name, ...spreads.map(percent)];
}

const set = workloads[setName];
enter(`${directory}/${setName}`);
for (const build of [workloads.neighbour, ...set.builds]) run("sh", "-c", build);
const neighbours = [1, 2].map((number) => spawn("./neighbour", [number], { stdio: "ignore" }));
const slowed = set.slowed.map(recordSlowed);
const apart = record("apart", set.apart.base, headOf(set.apart), "--runs", 40);
const same = Object.entries(set.same).map(recordSame);
const threaded = Object.entries(set.threaded ?? {}).map(spreadWithThreads);
for (const neighbour of neighbours) neighbour.kill();

if (threaded.length) printTable(["Spread with two threads", "On one CPU", "In turn"], threaded);
printTable(
  ["Slowdown", "Share + added", "Caught, live", "Median and longest time", "Caught, replayed"],
  [...slowed.map(detection), detectionApart(set.apart, apart)],
);
printTable(
  ["False alarms", "Live", "Together", "In turn", "1 run", "3 runs", "5 runs", "Bound together, in turn"],
  same.map(falseAlarms),
);
console.log("Runs that are not pairs have two rates: one side right after the other, and at any distance.");

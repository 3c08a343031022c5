// Prints how much each recorder slows a workload, and what it adds to a run, beside `perf record`.
// Usage: FLAMEFOLD=PROGRAM node recorders.js DIRECTORY
"use strict";
const fs = require("node:fs");
const { flamefold, run, enter, printTable, PERF_RECORD, NODE_FOR_PERF } = require("./support.js");

const [ROUNDS, MORE_RUNS] = [31, 8];
const WORKLOADS = {
  C: ["./bench"],
  Python: [
    "python3",
    "-c",
    "import json\nfor i in range(100):\n" +
      "  json.loads(json.dumps([{'id': n, 'name': str(n)} for n in range(2000)]))",
  ],
  node: [
    ...NODE_FOR_PERF,
    "-e",
    "fs.appendFileSync('maps', `/tmp/perf-${process.pid}.map\\n`); for (let i = 0; i < 300; i++)" +
      "  JSON.parse(JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id }))))",
  ],
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// With half the width of its 95% interval, which follows from the ranks alone.
function describeMedian(percentages) {
  const sorted = percentages.toSorted((a, b) => a - b);
  const [middle, reach] = [sorted.length >> 1, Math.round(Math.sqrt(sorted.length))];
  const margin = (sorted[middle + reach] - sorted[middle - reach]) / 2;
  return `${sorted[middle].toFixed(1)}% ± ${margin.toFixed(1)}`;
}

function secondsOf(words) {
  const start = performance.now();
  run(...words);
  return (performance.now() - start) / 1000;
}

// The workload is timed from inside, in the same way under every recorder.
function timeUnder(recorder, workload) {
  const timed = ["sh", "-c", 'date +%s.%N >times; "$@"; date +%s.%N >>times', "sh", ...workload];
  const whole = secondsOf([...recorder, ...timed]);
  const [start, end] = fs.readFileSync("times", "utf8").split("\n").map(Number);
  return { inside: end - start, outside: whole - (end - start) };
}

const ours = (...options) => [flamefold, "run", "--recorder", ...options, "-o", "run.pb.gz", "--"];
const perf = (frequency, callGraph) =>
  ["perf", ...PERF_RECORD, "-F", frequency, "--call-graph", callGraph, "-o", "perf.data", "--"];
const FAST = ["--frequency", 4999, "--call-graph", "dwarf,16384"];
const SLOW = ["--frequency", 997];
const RECORDERS = [
  { title: "`builtin`, as in `run`: 997 Hz, 64 KiB", words: ours("builtin") },
  { title: "`perf record`, the same", words: perf(997, "dwarf,65528") },
  {
    title: "`builtin`, as in `record`: 4,999 Hz, 16 KiB",
    words: ours("builtin", ...FAST),
    again: ["builtin", ...FAST],
  },
  { title: "`perf record`, the same", words: perf(4999, "dwarf,16384") },
  { title: "`--recorder perf`, the same", words: ours("perf", ...FAST), again: ["perf", ...FAST] },
  { title: "`ptrace`, as in `run`: 199 Hz", words: ours("ptrace") },
  { title: "`ptrace`, as in `record`: 997 Hz", words: ours("ptrace", ...SLOW), again: ["ptrace", ...SLOW] },
  { title: "`timing`", words: ours("timing"), again: ["timing"] },
];

function shuffled(items) {
  const keyed = items.map((item) => ({ item, key: Math.random() }));
  return keyed.toSorted((a, b) => a.key - b.key).map(({ item }) => item);
}

// Each recorded run stands between two plain ones, since the machine's speed drifts. Their order is
// random, so that no recorder always pays for the one before it.
function measure(workload) {
  const trials = RECORDERS.map(() => []);
  let before = timeUnder([], workload).inside;
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { words }] of shuffled([...RECORDERS.entries()])) {
      fs.rmSync("perf.data", { force: true });
      const { inside, outside } = timeUnder(words, workload);
      run("sync"); // Or the writing of perf's file would slow the next run.
      const after = timeUnder([], workload).inside;
      trials[index].push({ ratio: (2 * inside) / (before + after), outside });
      before = after;
    }
  }
  return trials.map((each) => ({
    slowdown: describeMedian(each.map(({ ratio }) => 100 * (ratio - 1))),
    first: median(each.map(({ outside }) => outside)),
  }));
}

// All the time of a `record` that is not in one of its commands, the warm-up included.
function overheadOfRecord(options, workload, runs) {
  fs.rmSync("times", { force: true });
  const timed = ["sh", "-c", 'date +-%s.%N >>times; "$@"; date +%s.%N >>times', "sh", ...workload];
  const record = [flamefold, "record", "--recorder", ...options, "--runs", runs, "-o", "runs", "--"];
  const whole = secondsOf([...record, ...timed]);
  return whole - fs.readFileSync("times", "utf8").split("\n").reduce((sum, line) => sum + Number(line), 0);
}

function costOfLaterRun(options, workload) {
  const overhead = (runs) => overheadOfRecord(options, workload, runs);
  const cost = () => (overhead(1 + MORE_RUNS) - overhead(1)) / MORE_RUNS;
  return median([cost(), cost(), cost()]);
}

enter(process.argv[2]);
fs.writeFileSync("maps", "");
run("gcc", "-O2", "-g", "-DROUNDS=30", `${__dirname}/../programs/bench.c`, "-o", "bench");
const workloads = Object.values(WORKLOADS);
const results = workloads.map(measure);
const each = (show) => workloads.map(show).join(", ");
printTable(
  [
    "Recorder",
    `Slowdown of ${Object.keys(WORKLOADS).join(", ")}`,
    "Added to a first run, in s",
    "To each later one",
  ],
  RECORDERS.map(({ title, again }, index) => [
    title,
    each((_, which) => results[which][index].slowdown),
    each((_, which) => results[which][index].first.toFixed(2)),
    again ? each((workload) => costOfLaterRun(again, workload).toFixed(3)) : "",
  ]),
);
for (const map of fs.readFileSync("maps", "utf8").trim().split("\n")) fs.rmSync(map, { force: true });

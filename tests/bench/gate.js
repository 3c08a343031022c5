// Records real workloads, with and without a known slowdown, and prints how often the gate is right.
// Usage: FLAMEFOLD=PROGRAM node gate.js DIRECTORY. Recordings already in the directory are used again.
"use strict";
const fs = require("node:fs");
const { flamefold, run, enter, printTable, PERF_RECORD, NODE_FOR_PERF } = require("./support.js");

const [SAMPLES, ROUNDS, NULL_TRIALS, TRIALS, LOW_THRESHOLD] = [5000, 16, 400, 100, 0.2];
const source = (name) => `${__dirname}/gate/${name}`;

// For each kind of slowdown: the function that it is in, and an amount that adds about a tenth.
const WORKLOADS = [
  {
    name: "C",
    build: ["gcc", "-O2", "-g", source("memory.c"), "-o", "memory"],
    command: ["./memory"],
    small: ["checksum", 32000],
    new: ["audit", 28000],
    large: ["mix_hashes", 54000],
  },
  {
    name: "C++",
    build: ["g++", "-O2", "-g", source("orders.cc"), "-o", "orders"],
    command: ["./orders"],
    small: ["shop::normalize", 3500],
    new: ["shop::validate", 3200],
    large: ["shop::rank", 8400],
  },
  {
    name: "JIT",
    command: [...NODE_FOR_PERF, "--interpreted-frames-native-stack", source("events.js")],
    small: ["checksum events.js", 45000],
    new: ["audit events.js", 4800],
    large: ["simulate events.js", 8500],
  },
];
const SMALLER = [1, 0.5, 0.3];
const SLOWDOWNS = [["small", 2], ["new", 2], ["large", 2], ...SMALLER.map((size) => ["small", size])];

let seed = 1;
const randomBelow = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const draw = (files, count) => {
  const left = [...files];
  return Array.from({ length: count }, () => left.splice(randomBelow(left.length), 1)[0]);
};

function record(workload, name, words = []) {
  const file = `${workload.name}-${name}.pb.gz`;
  if (fs.existsSync(file)) return file;
  const options = ["-F", workload.frequency ?? 4000, "--call-graph", "dwarf,16384", "-o", "raw.data"];
  run("perf", PERF_RECORD, options, "--", workload.command, words);
  run(flamefold, "save", "raw.data", "-o", file);
  fs.rmSync("raw.data");
  return file;
}

const compare = (base, head, ...options) =>
  JSON.parse(run(flamefold, "diff", "--json", "--limit", 1, options, "--base", base, "--head", head));

function totalOf(name, base, head) {
  return compare(base, head, "--limit", 0).functions.find((row) => row.function === name).total;
}

// Finds the rate that gives the samples wanted, and the amounts that add one percent.
function calibrate(workload) {
  const three = (kind, words) => [1, 2, 3].map((i) => record(workload, `calibrate-${kind}-${i}`, words));
  const base = three("base");
  workload.perPercent = {};
  for (const kind of ["small", "new", "large"]) {
    const [name, amount] = workload[kind];
    workload.perPercent[kind] = amount / totalOf(name, base, three(kind, [kind, amount])).percent_of_total;
  }
  workload.frequency = Math.round((SAMPLES * 1e9) / compare(base, base).total.before);
}

function recordAll(workload) {
  const runs = { base: [], slowed: SLOWDOWNS.map(() => []) };
  for (let round = 0; round < ROUNDS; round++) {
    SLOWDOWNS.forEach(([kind, size], index) => {
      if (index % 3 === 0) runs.base.push(record(workload, `base-${round}-${index}`));
      const amount = Math.round(size * workload.perPercent[kind]);
      runs.slowed[index].push(record(workload, `${kind}-${size}-${round}`, [kind, amount]));
    });
  }
  return runs;
}

function rate(trials, trial) {
  return (100 * Array.from({ length: trials }, trial).filter(Boolean).length) / trials;
}

// Either side's runs come from anywhere, or each side is one stretch of time.
function sidesOf(files, count, alternated) {
  if (alternated) return ((both) => [both.slice(0, count), both.slice(count)])(draw(files, 2 * count));
  const starts = [0, 0];
  while (Math.abs(starts[0] - starts[1]) < count)
    starts[randomBelow(2)] = randomBelow(files.length - count + 1);
  const [first, second] = draw(starts, 2);
  return [files.slice(first, first + count), files.slice(second, second + count)];
}

function falseAlarms(runs, count, alternated, ...options) {
  return rate(
    NULL_TRIALS,
    () => compare(...sidesOf(runs.base, count, alternated), ...options).verdict === "regression",
  );
}

function caught(workload, runs, index, count, ...options) {
  const [name] = workload[SLOWDOWNS[index][0]];
  const worst = () =>
    compare(draw(runs.base, count), draw(runs.slowed[index], count), ...options).regressions[0];
  return rate(TRIALS, () => worst()?.function === name);
}

function measure(workload, runs) {
  const percent = (value) => `${Number(value.toFixed(2))}%`;
  const figures = new Map();
  const all = compare(runs.base, runs.base);
  figures.set(
    "Samples a run",
    Math.round(all.base.runs.reduce((sum, r) => sum + r.samples, 0) / runs.base.length),
  );
  for (const count of [1, 3, 5]) {
    const rates = [true, false].map((alternated) => percent(falseAlarms(runs, count, alternated)));
    figures.set(`False alarms, ${count} a side: mixed / in stretches`, rates.join(" / "));
  }
  ["A function below 5%", "A new function", "A large function"].forEach((title, index) => {
    const total = totalOf(workload[SLOWDOWNS[index][0]][0], runs.base, runs.slowed[index]);
    const share = ((100 * total.before) / all.total.before).toFixed(1);
    figures.set(`${title}: its share, and what it adds`, `${share}% + ${total.percent_of_total.toFixed(1)}%`);
    const rates = [3, 5].map((count) => percent(caught(workload, runs, index, count)));
    figures.set(`${title}: caught and first, 3 / 5 a side`, rates.join(" / "));
  });
  const low = ["--threshold", LOW_THRESHOLD];
  const found = SMALLER.filter((size, i) => caught(workload, runs, 3 + i, 10, ...low) >= 80);
  const sizes = `${SMALLER.join("%, ")}%`;
  figures.set(
    `10 a side, threshold ${LOW_THRESHOLD}%: least of ${sizes} caught 80% of the time`,
    found.length ? percent(found.at(-1)) : "none",
  );
  figures.set(
    `10 a side, threshold ${LOW_THRESHOLD}%: false alarms`,
    percent(falseAlarms(runs, 10, true, ...low)),
  );
  return figures;
}

enter(process.argv[2]);
const recorded = WORKLOADS.map((workload) => {
  console.error(`recording ${workload.name}`);
  if (workload.build) run(...workload.build);
  calibrate(workload);
  return recordAll(workload);
});
const columns = WORKLOADS.map((workload, index) => measure(workload, recorded[index]));
printTable(
  ["", ...WORKLOADS.map((workload) => workload.name)],
  Array.from(columns[0].keys(), (title) => [title, ...columns.map((figures) => figures.get(title))]),
);

// What the benchmarks share.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");

const flamefold = process.env.FLAMEFOLD;

// Returns what the command printed, and throws if it fails.
function run(command, ...words) {
  const done = spawnSync(command, words.flat().map(String), { encoding: "utf8", maxBuffer: 1 << 30 });
  if (done.status !== 0)
    throw new Error(`${command} ${words.flat().join(" ")}: ${done.error ?? done.stderr}`);
  return done.stdout;
}

function enter(directory) {
  fs.mkdirSync(directory, { recursive: true });
  process.chdir(directory);
}

function printTable(titles, rows) {
  for (const row of [titles, titles.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

const PERF_RECORD = [
  "record",
  "--quiet",
  "--no-buildid-cache",
  "--no-bpf-event",
  "-e",
  "cpu-clock",
  "-m",
  "32M",
];
const NODE_FOR_PERF = [
  process.execPath,
  "--perf-basic-prof",
  "--no-logfile-per-isolate",
  "--logfile=/dev/null",
];

module.exports = { flamefold, run, enter, printTable, PERF_RECORD, NODE_FOR_PERF };

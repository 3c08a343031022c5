// Records workloads, times flamefold beside each peer that is installed, and prints the table.
// Usage: FLAMEFOLD=PROGRAM CONVERT=PROGRAM [FLAMEGRAPH=DIRECTORY] node speed.js DIRECTORY
// Recordings and conversions already in the directory are used again.
"use strict";
const fs = require("node:fs");
const { flamefold, run, enter, printTable, PERF_RECORD, NODE_FOR_PERF } = require("./support.js");

const [ALL_SAMPLES, FEW_SAMPLES] = [1e9, 30000];
const ROUNDS_BY_SECONDS = [
  [3, 15],
  [20, 5],
  [90, 3],
  [Infinity, 1],
];
const scripts = process.env.FLAMEGRAPH;
const shell = (command) => run("sh", "-c", command);
const has = (program) => shell(`command -v ${program} || true`) !== "";
const perfRecord = `perf ${PERF_RECORD.join(" ")}`;
const COMPILER = "node_modules/typescript/lib";
const TYPESCRIPT = `${COMPILER}/tsc.js --allowJs --checkJs --noEmit ${COMPILER}/_tsc.js`;
const rows = [];

function make(file, command) {
  if (fs.existsSync(file)) return file;
  console.error(`making ${file}`);
  shell(command.replaceAll("OUT", `${file}.part`));
  fs.renameSync(`${file}.part`, file);
  // Or the commands would be timed while gigabytes are being written.
  shell(`sync ${file}`);
  return file;
}

function timeOnce(command) {
  const start = performance.now();
  shell(`/usr/bin/time -f %M -o peak ${command}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: fs.readFileSync("peak", "utf8") / 1024 };
}

const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

// Runs the commands in turn, so that a change in the machine's speed falls on all, and returns the
// medians of each. Quick ones get more rounds. The first command also runs once beforehand, or it
// alone would pay for bringing the input into memory.
function measure(...commands) {
  console.error(commands.map((command) => command.slice(0, 160)).join("\n"));
  timeOnce(commands[0]);
  const rounds = [commands.map(timeOnce)];
  const seconds = rounds[0].reduce((sum, run) => sum + run.seconds, 0);
  const [, count] = ROUNDS_BY_SECONDS.find(([most]) => seconds <= most);
  while (rounds.length < count) rounds.push(commands.map(timeOnce));
  return commands.map((_, i) => ({
    seconds: median(rounds.map((round) => round[i].seconds)),
    megabytes: median(rounds.map((round) => round[i].megabytes)),
  }));
}

const graph = (input) => `${flamefold} graph ${input} -o out.svg`;
const totalOf = (input) => JSON.parse(shell(`${flamefold} top --json --limit 1 ${input}`)).total;
const sumOf = (file) => Number(shell(`awk '{ sum += $NF } END { printf "%.0f", sum }' ${file}`));

function agree(what, ours, theirs, tolerance = 0) {
  if (!(Math.abs(ours - theirs) <= tolerance * ours))
    throw new Error(`${what}: ${ours} here, but ${theirs} there`);
}

function addRow(work, ourCommand, peer, theirCommand, target) {
  const [ours, theirs] = measure(ourCommand, theirCommand);
  const show = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const ratios = [theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes];
  rows.push([work, show(ours), peer, show(theirs), ...ratios.map((ratio) => ratio.toPrecision(3)), target]);
}

// samply leaves out a few samples, such as those with no thread.
function addSamplyRow(work, file, options, target) {
  if (!has("samply")) return;
  addRow(work, graph(`${file} ${options}`), "samply", `samply import -s -o samply.json ${file}`, target);
  const counts = shell("jq '[.threads[].samples | .weight // [range(.length) | 1] | add] | add' samply.json");
  agree(`samply's samples of ${file}`, totalOf(file).samples, Number(counts), 0.02);
}

// The outputs must be the same, to the byte.
function addJobsRow(work, words, target) {
  const command = (output) => `${flamefold} ${words} -o ${output}`;
  addRow(work, command("- >all-jobs"), "`--jobs 1`", command("- --jobs 1 >one-job"), target);
  shell("cmp all-jobs one-job");
}

const counted = (file) => `${totalOf(file).samples.toLocaleString("en-US")} samples`;
const copies = (file, count) => Array(count).fill(file).join(" ");

function framePointers() {
  const command = `${NODE_FOR_PERF.join(" ")} ${TYPESCRIPT}`;
  const file = make(
    "fp.data",
    `${perfRecord} -F 20000 -g -o OUT sh -c '${command}; ${command}; true' >/dev/null`,
  );
  addSamplyRow(`Frame pointers, ${counted(file)}`, file, "", "15 times, in 0.33");
  addJobsRow("Frame pointers", `graph ${file}`, "");
  addRow("Frame pointers, `--reverse`", graph(`${file} --reverse`), "`graph`", graph(file), "");
  addRow(
    "Frame pointers, `report -o DIR/`",
    `${flamefold} report ${file} -o out/`,
    "`graph`",
    graph(file),
    "0.67 times",
  );
}

function dwarf() {
  const file = make(
    "dwarf.data",
    `${perfRecord} --call-graph dwarf,16384 -o OUT python3 ${__dirname}/interpreter.py`,
  );
  addSamplyRow("DWARF, `--no-inline`", file, "--no-inline", "3 times");
  addRow(
    `DWARF, ${counted(file)}`,
    graph(file),
    "`perf script`",
    `perf script -i ${file} >script.txt`,
    "30 times",
  );
  agree(`perf's samples of ${file}`, totalOf(file).samples, Number(shell("grep -c 'cpu-clock' script.txt")));
  addJobsRow("DWARF", `graph ${file}`, "");
  addRow(
    "DWARF, `report -o DIR/`",
    `${flamefold} report ${file} -o out/`,
    "`graph`",
    graph(file),
    "0.67 times",
  );
}

// Only the build's own processes are recorded, which needs no more rights than the other workloads.
function build() {
  fs.writeFileSync("unit.c", '#include <stdio.h>\nint unit(int n) { return printf("%d", n * n); }\n');
  const compile = "seq 500 | xargs -P 4 -I N gcc -O2 -c unit.c -o /dev/null";
  const file = make("build.data", `${perfRecord} -g -o OUT sh -c '${compile}'`);
  const report = `perf report -i ${file} --stdio --no-children -g folded >report.txt`;
  addRow(`A build, ${counted(file)}`, graph(file), "`perf report`", report, "3 times");
  agree(
    `perf's weight of ${file}`,
    totalOf(file).weight,
    Number(shell("grep -m1 'Event count' report.txt").split(":")[1]),
  );
}

function severalInputs() {
  const saved = make("saved.pb.gz", `${flamefold} save dwarf.data --output-format pprof -o OUT`);
  const side = (option) => copies(`${option} ${saved}`, 20);
  addJobsRow("A merge of 100 saved profiles", `graph ${copies(saved, 100)}`, "1.7 times");
  addJobsRow("A merge of 8 DWARF recordings", `graph ${copies("dwarf.data", 8)}`, "1.7 times");
  addJobsRow("A `diff` of 40 saved runs", `diff ${side("--base")} ${side("--head")}`, "1.7 times");
  addRow(
    "1,000 saved profiles",
    graph(copies(saved, 1000)),
    "100 of them",
    graph(copies(saved, 100)),
    "About 0.1 times, in about 1",
  );
}

function flightRecording() {
  if (!has("jfr")) return;
  const source = `${__dirname}/Compile.java`;
  const option = "-XX:StartFlightRecording:filename=OUT,jdk.ExecutionSample#period=1ms";
  const file = make("javac.jfr", `java ${option} ${source} -d . ${source}`);
  const print = `jfr print --events jdk.ExecutionSample --stack-depth 64 ${file} >jfr.txt`;
  addRow(`JFR, ${counted(file)}`, graph(file), "`jfr print`", print, "10 times");
  agree(
    `jfr's samples of ${file}`,
    totalOf(file).samples,
    Number(shell("grep -c ^jdk.ExecutionSample jfr.txt")),
  );
}

function cpuProfile() {
  const options = "--cpu-prof --cpu-prof-interval 100 --cpu-prof-name OUT";
  const file = make("tsc.cpuprofile", `node ${options} ${TYPESCRIPT} >/dev/null; true`);
  const parse = `node -p 'JSON.parse(fs.readFileSync("${file}", "utf8")).samples.length' >count`;
  addRow(`\`.cpuprofile\`, ${counted(file)}`, graph(file), "`JSON.parse`", parse, "1 time");
  agree(`node's samples of ${file}`, totalOf(file).samples, Number(fs.readFileSync("count", "utf8")), 0.02);
}

const convert = (format, samples, times) =>
  make(`${format}-${samples}-${times}`, `${process.env.CONVERT} ${format} ${samples} ${times} <fp.data >OUT`);

// Converted files do not say which machine made them, so they are pointed to its binaries.
const OPTIONS = {
  quipper: "--symfs / --kallsyms /proc/kallsyms",
  xml: "--symfs / --kallsyms /proc/kallsyms",
};

function otherFormats() {
  const asPerf = graph("fp.data");
  const inputs = {
    quipper: `${convert("quipper", ALL_SAMPLES, 1)} ${OPTIONS.quipper}`,
    simpleperf: "fp.data --input-format simpleperf",
  };
  const xml = convert("xml", ALL_SAMPLES, 1);
  for (const input of [...Object.values(inputs), xml])
    agree(input, totalOf("fp.data").weight, totalOf(input).weight);
  addRow("quipper", graph(inputs.quipper), "The same as perf.data", asPerf, "0.33 times");
  addRow("simpleperf", graph(inputs.simpleperf), "The same as perf.data", asPerf, "0.67 times");
  if (has("xmllint"))
    addRow(
      "XML",
      graph(`${xml} ${OPTIONS.xml}`),
      "`xmllint --stream`",
      `xmllint --stream --noout ${xml}`,
      "0.67 times",
    );
}

function texts() {
  if (!scripts)
    return console.error("FLAMEGRAPH does not name the folder of flamegraph.pl, so text is not compared");
  const script = make("fp.txt", "perf script -i fp.data --no-inline >OUT");
  const collapse = `perl ${scripts}/stackcollapse-perf.pl ${script} >fp.folded`;
  addRow("`perf script` text", graph(script), "stackcollapse-perf.pl", collapse, "40 times");
  agree("stackcollapse's weight", totalOf(script).weight, sumOf("fp.folded"));
  const draw = `perl ${scripts}/flamegraph.pl fp.folded >perl.svg`;
  addRow("Folded", graph("fp.folded"), "flamegraph.pl", draw, "40 times");
  return agree("flamegraph.pl's weight", totalOf("fp.folded").weight, totalOf("perl.svg").weight);
}

function growth() {
  const repeated = (name, once, times) =>
    make(`${name}-${times}`, `${once} >once; for i in $(seq ${times}); do cat once; done >OUT`);
  const few = convert("perf", FEW_SAMPLES, 1);
  const formats = {
    "perf.data": (times) => convert("perf", FEW_SAMPLES, times),
    simpleperf: (times) => `${convert("perf", FEW_SAMPLES, times)} --input-format simpleperf`,
    quipper: (times) => `${convert("quipper", FEW_SAMPLES, times)} ${OPTIONS.quipper}`,
    XML: (times) => `${convert("xml", FEW_SAMPLES, times)} ${OPTIONS.xml}`,
    "`perf script` text": (times) => repeated("script", `perf script -i ${few} --no-inline`, times),
    Folded: (times) => repeated("folded", `${flamefold} fold ${few}`, times),
  };
  for (const [name, input] of Object.entries(formats)) {
    agree(`${name} ten times over`, 10 * totalOf(input(3)).weight, totalOf(input(30)).weight);
    addRow(
      `${name}, ten times the samples`,
      graph(input(30)),
      "A tenth of it",
      graph(input(3)),
      "0.09 times or more, in 1.2",
    );
  }
}

enter(process.argv[2]);
framePointers();
dwarf();
build();
severalInputs();
flightRecording();
cpuProfile();
otherFormats();
texts();
growth();
printTable(
  ["Work", "flamefold", "Against", "Its figures", "Times as fast", "Memory, in parts of its", "Target"],
  rows,
);

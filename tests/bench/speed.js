// Records workloads, times flamefold beside each peer that is installed, and prints the table.
// Usage: FLAMEFOLD=PROGRAM CONVERT=PROGRAM [FLAMEGRAPH=DIRECTORY] node speed.js DIRECTORY
// Recordings and conversions already in the directory are used again.
"use strict";
const fs = require("node:fs");
const { flamefold, run, enter, printTable, PERF_RECORD, NODE_FOR_PERF } = require("./support.js");

const [REPEATS, LONG_SECONDS, ALL_SAMPLES, FEW_SAMPLES] = [5, 5, 1e9, 30000];
const scripts = process.env.FLAMEGRAPH;
const shell = (command) => run("sh", "-c", command);
const has = (program) => shell(`command -v ${program} || true`) !== "";
const perfRecord = `perf ${PERF_RECORD.join(" ")}`;
const rows = [];

function make(file, command) {
  if (fs.existsSync(file)) return file;
  console.error(`making ${file}`);
  shell(command.replaceAll("OUT", `${file}.part`));
  fs.renameSync(`${file}.part`, file);
  return file;
}

// The fastest of several runs, or one if it is long.
function measure(command) {
  console.error(command.slice(0, 160));
  const runs = [];
  while (runs.length < REPEATS && !(runs[0]?.seconds > LONG_SECONDS)) {
    const start = performance.now();
    shell(`/usr/bin/time -f %M -o peak ${command}`);
    runs.push({
      seconds: (performance.now() - start) / 1000,
      megabytes: fs.readFileSync("peak", "utf8") / 1024,
    });
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

const graph = (input) => measure(`${flamefold} graph ${input} -o out.svg`);
const totalOf = (input) => JSON.parse(shell(`${flamefold} top --json --limit 1 ${input}`)).total;
const sumOf = (file) => Number(shell(`awk '{ sum += $NF } END { printf "%.0f", sum }' ${file}`));

function agree(what, ours, theirs, tolerance = 0) {
  if (!(Math.abs(ours - theirs) <= tolerance * ours))
    throw new Error(`${what}: ${ours} here, but ${theirs} there`);
}

function addRow(work, ours, peer, theirs, target) {
  const show = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const ratios = [theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes];
  rows.push([work, show(ours), peer, show(theirs), ...ratios.map((ratio) => ratio.toPrecision(3)), target]);
}

// samply leaves out the idle task's samples, and a few others such as those with no thread.
function samply(file) {
  const result = measure(`samply import -s -o samply.json ${file}`);
  const counts = shell("jq '[.threads[].samples | .weight // [range(.length) | 1] | add] | add' samply.json");
  const idle = totalOf(`${file} --tid 0`).samples;
  agree(`samply's samples of ${file}`, totalOf(file).samples - idle, Number(counts), 0.02);
  return result;
}

function perfReport(file) {
  const result = measure(`perf report -i ${file} --stdio --no-children -g folded >report.txt`);
  agree(
    `perf's weight of ${file}`,
    totalOf(file).weight,
    Number(shell("grep -m1 'Event count' report.txt").split(":")[1]),
  );
  return result;
}

function perfScript(file, options) {
  const result = measure(`perf script -i ${file} ${options} >script.txt`);
  agree(`perf's samples of ${file}`, totalOf(file).samples, Number(shell("grep -c 'cpu-clock' script.txt")));
  return result;
}

function framePointers() {
  const compiler = "node_modules/typescript/lib";
  const work = `${compiler}/tsc.js --allowJs --checkJs --noEmit ${compiler}/_tsc.js`;
  const command = `${NODE_FOR_PERF.join(" ")} ${work}`;
  const file = make(
    "fp.data",
    `${perfRecord} -F 20000 -g -o OUT sh -c '${command}; ${command}; true' >/dev/null`,
  );
  const ours = graph(file);
  const title = `Frame pointers, ${totalOf(file).samples.toLocaleString("en-US")} samples`;
  if (has("samply")) addRow(title, ours, "samply", samply(file), "10 times, in 0.33");
  addRow(title, ours, "`--jobs 1`", graph(`${file} --jobs 1`), "");
  return ours;
}

function dwarf() {
  const file = make(
    "dwarf.data",
    `${perfRecord} --call-graph dwarf,16384 -o OUT python3 ${__dirname}/interpreter.py`,
  );
  if (has("samply"))
    addRow("DWARF, `--no-inline`", graph(`${file} --no-inline`), "samply", samply(file), "2 times, in 1");
  addRow("DWARF", graph(file), "`perf script`", perfScript(file, ""), "20 times");
}

function build() {
  fs.writeFileSync("unit.c", '#include <stdio.h>\nint unit(int n) { return printf("%d", n * n); }\n');
  const compile = "seq 500 | xargs -P 4 -I N gcc -O2 -c unit.c -o /dev/null";
  const file = make("build.data", `${perfRecord} -a -g -o OUT sh -c '${compile}'`);
  const ours = graph(file);
  if (has("samply")) addRow("A build of 1,500 processes", ours, "samply", samply(file), "3 times");
  addRow("A build of 1,500 processes", ours, "`perf report`", perfReport(file), "3 times");
}

const convert = (format, samples, times) =>
  make(`${format}-${samples}-${times}`, `${process.env.CONVERT} ${format} ${samples} ${times} <fp.data >OUT`);

// Converted files do not say which machine made them, so they are pointed to its binaries.
const OPTIONS = {
  quipper: "--symfs / --kallsyms /proc/kallsyms",
  xml: "--symfs / --kallsyms /proc/kallsyms",
};

function otherFormats(asPerf) {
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
      measure(`xmllint --stream --noout ${xml}`),
      "0.67 times",
    );
}

function texts() {
  if (!scripts)
    return console.error("FLAMEGRAPH does not name the folder of flamegraph.pl, so text is not compared");
  const script = make("fp.txt", "perf script -i fp.data --no-inline >OUT");
  const collapsing = measure(`perl ${scripts}/stackcollapse-perf.pl ${script} >fp.folded`);
  agree("stackcollapse's weight", totalOf(script).weight, sumOf("fp.folded"));
  addRow("`perf script` text", graph(script), "stackcollapse-perf.pl", collapsing, "40 times");
  const drawing = measure(`perl ${scripts}/flamegraph.pl fp.folded >perl.svg`);
  agree("flamegraph.pl's weight", totalOf("fp.folded").weight, totalOf("perl.svg").weight);
  return addRow("Folded", graph("fp.folded"), "flamegraph.pl", drawing, "40 times");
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
  const saved = make("saved.pb.gz", `${flamefold} save dwarf.data --output-format pprof -o OUT`);
  const merge = (count) => graph(Array(count).fill(saved).join(" "));
  addRow("1,000 saved profiles", merge(1000), "100 of them", merge(100), "About 0.1 times, in about 1");
}

enter(process.argv[2]);
const asPerf = framePointers();
dwarf();
build();
otherFormats(asPerf);
texts();
growth();
printTable(
  ["Work", "flamefold", "Against", "Its figures", "Times as fast", "Memory, in parts of its", "Target"],
  rows,
);

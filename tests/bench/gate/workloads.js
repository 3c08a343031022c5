// The programs on which the gate is measured, each of about a second. The parameters were set on
// the `tuning` ones, so only figures from the `report` ones say how often it is right.
"use strict";
const { NODE_FOR_PERF } = require("../support.js");

const source = (name) => `'${__dirname}/${name}'`;
const gcc = (name, from = `${name}.c`) => `gcc -O2 -g -pthread ${source(from)} -o ${name} -lm`;
const node = (name) => `${NODE_FOR_PERF.join(" ")} --interpreted-frames-native-stack ${source(name)}`;
const python = (name) => `/usr/bin/python3 ${source(name)}`;
const someBytes = (count) => `head -c ${count} '${process.execPath}' >bytes`;

const FINE = { threshold: 0.25, seconds: 60 };
const FINEST = { threshold: 0.1, seconds: 180 };

// Each of `slowed` has a function to blame and the percentage to add to it, or the part of its wall
// time that it `sleeps` besides, or a head command.
const TUNING = {
  builds: [
    gcc("memory"),
    gcc("ledger"),
    gcc("depot"),
    gcc("workers", "../../programs/workers.c"),
    `g++ -O2 -g ${source("orders.cc")} -o orders`,
    `javac -d . ${source("Keys.java")}`,
    someBytes(9000000),
  ],
  same: {
    C: "./memory",
    "C, ledger": "./ledger",
    "C, depot": "./depot",
    "C++": "./orders",
    node: node("events.js"),
    "node, routes": node("routes.js"),
    Python: python("tables.py"),
    Lua: `lua5.4 ${source("trees.lua")}`,
    SQLite: `sqlite3 :memory: <${source("sales.sql")}`,
    xz: "head -c 2400000 bytes | xz -T1",
    Perl: `perl ${source("words.pl")}`,
    bzip2: "bzip2 -c bytes",
    Java: "java -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Keys",
  },
  apart: { base: "./depot", blamed: "check_seals", percent: 2 },
  slowed: [
    { title: "0.5% in a small function", base: "./ledger", blamed: "sign_entries", percent: 0.5, ...FINE },
    { title: "1% in a large one", base: "./ledger", blamed: "compound_interest", percent: 1, ...FINE },
    { title: "1% in one bound by memory", base: "./depot", blamed: "find_parcels", percent: 1, ...FINE },
    { title: "A sleep", base: "./workers plain 400", sleeps: 0.5 },
  ],
};

const inWeather = (blamed, percent) => ({ base: "./weather", blamed, percent });
const [XZ, XZ_TWO] = ["xz -T1 -c bytes >/dev/null", "xz -T2 --block-size=300k -c bytes"];
const twice = (command) => `${command} & ${command}; wait`;
const REPORT = {
  builds: [
    gcc("weather"),
    gcc("machine"),
    gcc("workers", "../../programs/workers.c"),
    someBytes(2400000),
    "seq 900000 | rev >text",
  ],
  same: {
    C: "./weather",
    Python: python("anagrams.py"),
    Lua: `lua5.4 ${source("queues.lua")}`,
    SQLite: `sqlite3 :memory: <${source("visits.sql")}`,
    xz: "xz -T1 -2 -c text",
    node: node("markup.js"),
  },
  threaded: {
    xz: XZ_TWO,
    sort: "seq 1000000 | sort --parallel=2 -S 200M -r",
    Arithmetic: "./workers plain 300",
  },
  apart: inWeather("stamp_readings", 2),
  slowed: [
    { title: "0.5% in a small function", ...inWeather("stamp_readings", 0.5), ...FINE },
    { title: "1% in a large one", ...inWeather("settle_pressure", 1), ...FINE },
    { title: "1% in one bound by memory", ...inWeather("trace_winds", 1), ...FINE },
    { title: "0.2% in a small function", ...inWeather("stamp_readings", 0.2), ...FINEST },
    { title: "4% in an interpreter", base: "./machine", head: "./machine 1.04", blamed: "execute" },
    { title: "10% in a large function", ...inWeather("settle_pressure", 10) },
    { title: "A sleep", base: XZ, sleeps: 0.5 },
    { title: "A lock", base: twice(XZ), head: twice(`flock lock ${XZ}`) },
    { title: "Lost parallelism", base: XZ_TWO, head: XZ_TWO.replace("-T2", "-T1") },
  ],
};

module.exports = { tuning: TUNING, report: REPORT, neighbour: gcc("neighbour") };

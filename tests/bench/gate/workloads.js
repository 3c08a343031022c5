// The programs on which the gate is measured, each of about a second. The parameters were set on
// the `tuning` ones, so only figures from the `report` ones say how often it is right.
"use strict";
const { NODE_FOR_PERF } = require("../support.js");

const source = (name) => `'${__dirname}/${name}'`;
const gcc = (name, from = `${name}.c`) => `gcc -O2 -g -pthread ${source(from)} -o ${name} -lm`;
const node = (name) => `${NODE_FOR_PERF.join(" ")} --interpreted-frames-native-stack ${source(name)}`;
const someBytes = (count) => `head -c ${count} '${process.execPath}' >bytes`;

const FINE = { threshold: 0.25, seconds: 60 };

// Each of `slowed` has a function to blame and the percentage to add to it, or the part of its wall
// time that it `sleeps` besides, or a head command.
const TUNING = {
  builds: [
    gcc("memory"),
    gcc("ledger"),
    gcc("workers", "../../programs/workers.c"),
    `g++ -O2 -g ${source("orders.cc")} -o orders`,
    `javac -d . ${source("Keys.java")}`,
    someBytes(9000000),
  ],
  same: {
    C: "./memory",
    "C++": "./orders",
    node: node("events.js"),
    Perl: `perl ${source("words.pl")}`,
    bzip2: "bzip2 -c bytes",
    Java: "java -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Keys",
  },
  apart: { base: "./ledger", blamed: "sign_entries", percent: 2 },
  slowed: [
    { title: "0.5% in a small function", base: "./ledger", blamed: "sign_entries", percent: 0.5, ...FINE },
    { title: "1% in a large one", base: "./ledger", blamed: "compound_interest", percent: 1, ...FINE },
    { title: "A sleep", base: "./workers plain 400", sleeps: 0.5 },
  ],
};

const inDepot = (blamed, percent) => ({ base: "./depot", blamed, percent });
const [XZ, XZ_TWO] = ["xz -T1 -c bytes >/dev/null", "xz -T2 --block-size=300k -c bytes"];
const twice = (command) => `${command} & ${command}; wait`;
const REPORT = {
  builds: [gcc("depot"), gcc("machine"), gcc("workers", "../../programs/workers.c"), someBytes(2400000)],
  same: {
    C: "./depot",
    Python: `/usr/bin/python3 ${source("tables.py")}`,
    Lua: `lua5.4 ${source("trees.lua")}`,
    SQLite: `sqlite3 :memory: <${source("sales.sql")}`,
    xz: "xz -T1 -c bytes",
    node: node("routes.js"),
  },
  threaded: {
    xz: XZ_TWO,
    sort: "seq 1000000 | sort --parallel=2 -S 200M -r",
    Arithmetic: "./workers plain 300",
  },
  apart: inDepot("check_seals", 2),
  slowed: [
    { title: "0.5% in a small function", ...inDepot("check_seals", 0.5), ...FINE },
    { title: "1% in a large one", ...inDepot("plan_routes", 1), ...FINE },
    { title: "1% in one bound by memory", ...inDepot("find_parcels", 1), ...FINE },
    { title: "0.2% in a small function", ...inDepot("check_seals", 0.2), threshold: 0.1, seconds: 180 },
    { title: "4% in an interpreter", base: "./machine", head: "./machine 1.04", blamed: "execute" },
    { title: "10% in a large function", ...inDepot("plan_routes", 10) },
    { title: "A sleep", base: XZ, sleeps: 0.5 },
    { title: "A lock", base: twice(XZ), head: twice(`flock lock ${XZ}`) },
    { title: "Lost parallelism", base: XZ_TWO, head: XZ_TWO.replace("-T2", "-T1") },
  ],
};

module.exports = { tuning: TUNING, report: REPORT, neighbour: gcc("neighbour") };

// The programs on which the gate is measured, each of about a second. The parameters were set on
// the `tuning` ones, so only figures from the `report` ones say how often it is right.
"use strict";
const { NODE_FOR_PERF } = require("../support.js");

const source = (name) => `'${__dirname}/${name}'`;
const gcc = (name, from = `${name}.c`) => `gcc -O2 -g -pthread ${source(from)} -o ${name}`;
const node = (name) => `${NODE_FOR_PERF.join(" ")} --interpreted-frames-native-stack ${source(name)}`;
const someBytes = (count) => `head -c ${count} '${process.execPath}' >bytes`;

const TUNING = {
  builds: [
    gcc("memory"),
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
  slowed: [],
};

// Each of `slowed` has a function to blame and the percentage to add to it, or else a head command.
const inLedger = (blamed, percent) => ({ base: "./ledger", blamed, percent });
const waiting = (way) => ({ base: "./workers plain 600", head: `./workers ${way} 600` });
const REPORT = {
  builds: [gcc("ledger"), gcc("machine"), gcc("workers", "../../programs/workers.c"), someBytes(2400000)],
  same: {
    C: "./ledger",
    Python: `/usr/bin/python3 ${source("tables.py")}`,
    Lua: `lua5.4 ${source("trees.lua")}`,
    SQLite: `sqlite3 :memory: <${source("sales.sql")}`,
    xz: "xz -T1 -c bytes",
    node: node("routes.js"),
  },
  apart: inLedger("sign_entries", 2),
  slowed: [
    { title: "0.5% in a small function", ...inLedger("sign_entries", 0.5), threshold: 0.25, seconds: 60 },
    { title: "1% in a large one", ...inLedger("compound_interest", 1), threshold: 0.25, seconds: 60 },
    { title: "1% in one bound by memory", ...inLedger("follow_transfers", 1), threshold: 0.25, seconds: 60 },
    { title: "0.2% in a small function", ...inLedger("sign_entries", 0.2), threshold: 0.1, seconds: 180 },
    { title: "4% in an interpreter", base: "./machine", head: "./machine 1.04", blamed: "execute" },
    { title: "10% in a large function", ...inLedger("compound_interest", 10) },
    { title: "A sleep", ...waiting("sleep") },
    { title: "A lock", ...waiting("lock") },
    { title: "Lost parallelism", ...waiting("serial") },
  ],
};

module.exports = { tuning: TUNING, report: REPORT, neighbour: gcc("neighbour") };

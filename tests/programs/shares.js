// Spends about 60, 30 and 10% of its time in three functions.
"use strict";

function large(rounds) {
  let x = 0;
  for (let i = 0; i < rounds; i++) x = Math.imul(x ^ i, 31);
  return x;
}

function medium(rounds) {
  let x = 1;
  for (let i = 0; i < rounds; i++) x = Math.imul(x ^ i, 37);
  return x;
}

function small(rounds) {
  let x = 2;
  for (let i = 0; i < rounds; i++) x = Math.imul(x ^ i, 41);
  return x;
}

let sum = 0;
while (process.cpuUsage().user < 700000) sum += large(6e6) + medium(3e6) + small(1e6);
console.log(process.pid, sum & 1);

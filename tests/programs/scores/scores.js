// Spends most of its time in what score() asks of the library. The argument is how much.
function load(count) {
  return Array.from({ length: count }, (_, id) => ({ id, tags: Array(4).fill(`${(id * 7919) % 101}`) }));
}

function score(records, times) {
  let length = 0;
  for (let i = 0; i < times; i++) length += JSON.stringify(records, null, 1).length;
  return length;
}

function tally(count) {
  let total = 0;
  for (let i = 0; i < count; i++) total = (total * 31 + i) % 1000003;
  return total;
}

function main() {
  const records = load(3000);
  let total = 0;
  for (let round = 0; round < 40; round++) total += score(records, 2 * process.argv[2]) + tally(200000);
  console.log(total);
}

main();

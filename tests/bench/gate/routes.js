// A workload for the gate's benchmark: shortest paths in a graph, with their report as text.
"use strict";

const [NODES, ROUNDS] = [20000, 26];

function build(round) {
  return Array.from({ length: NODES }, (_, node) =>
    [1, 2, 3, 4].map((k) => ({ to: (node * 31 * k + round + k) % NODES, road: `r${(node + k) % 500}` })),
  );
}

function search(graph) {
  const distances = new Map([[0, 0]]);
  for (const [node, distance] of distances)
    for (const { to } of graph[node]) if (!distances.has(to)) distances.set(to, distance + 1);
  return distances;
}

function countRoads(graph) {
  const counts = {};
  for (const { road } of graph.flat()) counts[road] = (counts[road] ?? 0) + 1;
  return counts;
}

const describe = (distances) => [...distances].map(([node, d]) => `${d}:${node.toString(16)}`).sort();

let length = 0;
for (let round = 0; round < ROUNDS; round++) {
  const graph = build(round);
  length += describe(search(graph)).join().length + JSON.stringify(countRoads(graph)).length;
}
process.exitCode = length ? 0 : 1;

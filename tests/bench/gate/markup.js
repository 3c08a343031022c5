// A workload for the gate's benchmark: text into tokens, a tree, and text again.
"use strict";

const [PARAGRAPHS, ROUNDS] = [4000, 34];

const compose = (round) =>
  Array.from({ length: PARAGRAPHS }, (_, i) => `[p note ${i} [b ${(i * round) % 89} < x] & [i so]]`).join("");

const tokenize = (text) => text.match(/\[\w+|\]|[^[\]]+/g);

function parse(tokens) {
  const open = [{ tag: "body", children: [] }];
  for (const token of tokens) {
    if (token[0] === "[") {
      open.push({ tag: token.slice(1), children: [] });
    } else {
      const child = token === "]" ? open.pop() : token;
      open.at(-1).children.push(child);
    }
  }
  return open[0];
}

const quote = (text) => text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const render = (node) =>
  node.tag ? `<${node.tag}>${node.children.map(render).join("")}</${node.tag}>` : quote(node);

let length = 0;
for (let round = 0; round < ROUNDS; round++) length += render(parse(tokenize(compose(round)))).length;
process.exitCode = length ? 0 : 1;

-- A workload for the gate's benchmark: trees for the collector, strings and a sort.
local function grow(depth)
  return depth == 0 and {} or { grow(depth - 1), grow(depth - 1) }
end

local function size(tree)
  return tree[1] and 1 + size(tree[1]) + size(tree[2]) or 1
end

for round = 1, 75 do
  local words = {}
  for i = 1, 8000 do
    words[i] = string.format("%d:%d", (i * 7919 + round) % 10007, i)
  end
  table.sort(words)
  assert(size(grow(14)) + #table.concat(words):gsub(":", "-") > 0)
end

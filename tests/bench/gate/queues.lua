-- A workload for the gate's benchmark: coroutines, closures and patterns.
local function jobs(count)
  return coroutine.wrap(function()
    for id = 1, count do
      coroutine.yield({ id = id, name = "job-" .. id % 997 .. "-of-" .. count })
    end
  end)
end

for round = 1, 40 do
  local costs = {}
  for job in jobs(20000 + round) do
    local kind = job.name:match("%-(%d+)%-")
    local before = costs[kind] or 0
    costs[kind] = (function() return before + math.sqrt(job.id) end)()
  end
  assert(next(costs))
end

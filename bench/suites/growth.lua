-- Processor time and memory at one size and at ten times that. "growth" is the ratio of the
-- times. Both include the start, which takes about 40 ms and 40 MB.
local measure = require("measure")
local shell = require("shell")

local program = measure.compile({ measure.mpisim, "cc" }, "growth.c", "mpisim")

---@param command string
---@return string
local function megabytes(command)
  local sampler = shell.quote(measure.sources .. "/peak-memory")
  return ("%.0f MB"):format(tonumber(measure.output(sampler .. " " .. command).stdout) / 1024)
end

local row = measure.table("Growth",
  { "workload", "size", "time", "at ten times", "growth", "memory at ten times" })
for _, case in ipairs({
  { name = "columns", size = 400000 },
  { name = "fan-in-1MiB", size = 40, ranks = 5 },
  { name = "fan-in-1KiB", size = 4000, ranks = 5 },
  -- Ten times the pairs are 3.2 times the ranks.
  { name = "alltoallv", size = 632, ranks = 632, large_size = 2000, large_ranks = 2000 },
  { name = "get-over-writes", size = 10000 },
  { name = "puts-adjacent", size = 50000 },
  { name = "puts-strided", size = 50000 },
  { name = "puts-scattered", size = 50000 },
  { name = "disconnect", size = 10000 },
  { name = "disconnect-freed", size = 10000 },
  { name = "info-keys", size = 30000 },
}) do
  local function command(ranks, size)
    return measure.ours("run", ranks or 2, ("%s %s %d"):format(program, case.name, size))
  end
  if measure.wanted(case.name) then
    local large = command(case.large_ranks or case.ranks, case.large_size or (10 * case.size))
    local time = measure.processor_seconds(command(case.ranks, case.size))
    local large_time = measure.processor_seconds(large)
    row(case.name, case.size, measure.time(time), measure.time(large_time),
      measure.ratio(large_time / time), megabytes(large))
  end
end

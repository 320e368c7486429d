-- A process that serves many runs of an exploration starts each of them as a new one would.
local harness = require("harness")
local equal = harness.equal

local source = harness.root .. "/tests/commands/data/leftovers.c"
equal(harness.mpisim({ "cc", source, "-o", "app", "-lm" }).status, 0)
equal(harness.mpisim({ "cc", "--watch-memory", source, "-o", "watched", "-lm" }).status, 0)

local commands = { "watched memory", "app memory", "app handler", "app descriptor", "app mapping" }
for _, command in ipairs(commands) do
  local report, result = harness.report("explore --jobs 1 -n 6 ./" .. command)
  equal(result.status, 0)
  equal(report.runs, 120)
  equal(report.outcomes.count, 5)
end

local report = harness.report("explore --jobs 1 -n 6 ./app fails")
equal(report.findings[1].rule, "rank-aborted")

-- A process that serves many runs of an exploration starts each of them as a new one would.
local harness = require("harness")
local equal = harness.equal

local source = harness.root .. "/tests/commands/data/leftovers.c"
equal(harness.mpisim({ "cc", source, "-o", "app", "-lm" }).status, 0)

for _, kind in ipairs({ "memory", "handler", "descriptor", "mapping" }) do
  local report, result = harness.report("explore --jobs 1 -n 6 ./app " .. kind)
  equal(result.status, 0)
  equal(report.runs, 120)
  equal(report.outcomes.count, 5)
end

local report = harness.report("explore --jobs 1 -n 6 ./app fails")
equal(report.findings[1].rule, "rank-aborted")

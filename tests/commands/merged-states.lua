-- Equal states are merged, so that rounds add up, and states that differ anywhere are not.
local harness = require("harness")
local equal, check = harness.equal, harness.check

for _, name in ipairs({ "rounds", "queue_lock" }) do
  local source = ("%s/tests/commands/data/%s.c"):format(harness.root, name)
  equal(harness.mpisim({ "cc", source, "-o", name }).status, 0)
end

local function finds(arguments)
  local report = harness.report("explore " .. arguments)
  check(report.findings[1] and report.findings[1].rule == "rank-aborted", "%s is missed", arguments)
end

if os.getenv("SANITIZED") then
  harness.skip("a rank with a sanitizer has too much memory to hash")
end

local function proves(arguments, most_runs)
  local report = harness.report("explore " .. arguments)
  equal(report.proved, true)
  check(report.runs <= most_runs, "%s took %d runs", arguments, report.runs)
  return report
end

-- Five rounds have 7,776 matchings.
equal(proves("--jobs 1 -n 4 ./rounds nowhere 5", 100).runs,
  proves("--jobs 2 -n 4 ./rounds nowhere 5", 100).runs)
harness.contains(harness.mpisim("explore -n 4 ./rounds waitany 5").stderr,
  "proved: for this input and these ranks, no error in any matching")
equal(proves("-n 4 ./rounds output 4", 200).outcomes.count, 2)
for place in ("static heap large mapping protected thread stack message request attribute offset "
  .. "file"):gmatch("%S+") do
  finds(("-n 4 ./rounds %s 4"):format(place))
end

proves("-n 2 ./queue_lock", 200)
finds("-n 2 ./queue_lock handovers")

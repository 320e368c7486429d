-- Races deep in a long run, which the tree would never reach, and what a search without end says.
local harness = require("harness")
local equal, contains = harness.equal, harness.contains

local source = harness.root .. "/tests/commands/data/buried.c"
equal(harness.mpisim({ "cc", source, "-o", "app" }).status, 0)

--- Finds the fault within so many runs, with at most so many steps, and replays it.
local function finds(race, runs, steps)
  equal(harness.mpisim("run -n 5 ./app " .. race).status, 0)
  local report, result = harness.report(("explore --max-runs %d -n 5 ./app %s"):format(runs, race))
  equal(result.status, 1)
  local finding, told = report.findings[1], 0
  equal(finding.rule, "rank-aborted")
  for _, location in ipairs(finding.locations) do
    told = told + (location.role == "step" and 1 or 0)
  end
  harness.check(told > 0 and told <= steps, "%s takes %d steps", race, told)
  equal(harness.mpisim({ "replay", finding.schedule }).status, 1)
end

finds("unusual", 2, 3)
finds("ordinary", 40, 12)

-- A limit on tries is a fault, even beside a clock. A limit on time is none, in a sample or in the
-- trial of a loop.
finds("none tries", 5, 4)
for _, run in ipairs({ "--max-runs 5 -n 5 ./app none", "-n 2 ./app few" }) do
  local report = harness.report(("explore %s time"):format(run))
  equal(report.findings[1], nil)
  equal(report.proved, false)
end

-- A prediction may have a server wait for a query that never comes, while its clients poll.
source = harness.root .. "/tests/commands/data/retry.c"
equal(harness.mpisim({ "cc", source, "-o", "retry" }).status, 0)
equal(harness.report("explore --max-runs 16 -n 6 ./retry").findings[1].rule, "rank-aborted")
local drained = harness.report("explore --max-runs 16 -n 6 ./retry drain")
equal(drained.findings[1], nil)
equal(drained.runs, 16)

-- The report and the schedule do not depend on the number of jobs.
local function report_with(jobs, race)
  local result = harness.mpisim(
    ("explore --seed 3 --jobs %d --max-runs 40 --json - -n 5 ./app %s"):format(jobs, race))
  return ((result.stdout .. result.stderr):gsub("app%-?%d*%.schedule", ""))
end
for _, race in ipairs({ "ordinary", "none" }) do
  equal(report_with(3, race), report_with(1, race))
end

-- Each of 30 rounds has 3 + 2 + 1 alternatives.
local report, result = harness.report("explore --max-runs 2 -n 5 ./app none")
local coverage = report.coverage
equal(result.status, 3)
equal(coverage.alternatives, 180)
equal(#coverage.lines, 1)
equal(coverage.lines[1].call, "MPI_Recv")
harness.check(coverage.tried > 0 and coverage.tried < 180, "%d were tried", coverage.tried)
contains(result.stderr, ("%d of 180 at "):format(coverage.tried))

-- Rank 4 could be the first that rank 0 hears from, but only in a run that tries it.
report, result = harness.report("explore --max-runs 1 -n 5 ./app first")
equal(report.coverage.unmatched_pairs, 3)
equal(report.coverage.pairs[3].sender, 4)
contains(result.stderr, "never matched: 3 pairs")
equal(harness.report("explore --max-runs 20 -n 5 ./app first").coverage.unmatched_pairs, 0)

-- The runs of a small tree count too.
coverage = harness.report("explore --max-runs 5 -n 3 ./app few").coverage
equal(coverage.alternatives, 4)
equal(coverage.tried, 4)

-- Shards try different things.
local tried = {}
for shard = 1, 2 do
  harness.mpisim(("explore --shard %d/2 --max-runs 2 --json %d.json -n 5 ./app first")
    :format(shard, shard))
  tried[shard] = harness.report(("merge %d.json"):format(shard)).coverage
end
report, result = harness.report("merge 1.json 2.json")
equal(result.status, 3)
harness.check(report.coverage.unmatched_pairs < tried[1].unmatched_pairs, "no further pair")
harness.check(report.coverage.tried > math.max(tried[1].tried, tried[2].tried), "none is added")
harness.check(report.coverage.tried <= tried[1].tried + tried[2].tried, "too many are added")

-- One run for each behaviour, and a short schedule for each fault.
local harness = require("harness")
local equal, contains = harness.equal, harness.contains

local source = harness.root .. "/tests/commands/data/choices.c"
equal(harness.mpisim({ "cc", source, "-o", "app" }).status, 0)

local function passes(arguments, runs)
  local report, result = harness.report("explore " .. arguments)
  equal(result.status, 0)
  equal(report.runs, runs)
  contains(result.stderr, "proved: for this input and these ranks")
  equal(report.proved, true)
  return report, result
end

--- The default run passes, exploring fails, and so does the schedule that it saves.
local function finds(arguments, rule, replayed_rule)
  equal(harness.mpisim("run " .. arguments).status, 0)
  local report, result = harness.report("explore " .. arguments)
  equal(result.status, 1)
  local finding = report.findings[1]
  equal(finding.rule, rule or "rank-aborted")
  local again, replayed = harness.report({ "replay", finding.schedule })
  equal(again.findings[1].rule, replayed_rule or finding.rule)
  return finding, result, replayed
end

passes("-n 5 ./app quiet", 24)
local narrowed = harness.report("explore --model strict -n 3 ./app quiet")
equal(narrowed.runs, 2)
equal(narrowed.proved, false)
contains(narrowed.gaps[1].what, "what the model allows")
passes("-n 4 ./app completions 0", 6)
passes("-n 4 ./app completions 1", 13)
passes("-n 2 ./app startall 1", 1)
passes("-n 4 ./app idle_window", 6)
passes("-n 2 ./app polling_loops", 1)
for exclusive = 0, 1 do equal(passes("-n 3 ./app locks " .. exclusive, 6).outcomes.count, 6) end

equal(passes("-n 2 ./app locals 9", 6).outcomes.count, 6)
equal(harness.report("explore -n 2 ./app locals 19").outcomes.count, 13)
for _, case in ipairs({ 1, 2, 11, 12 }) do
  local program = " -n 2 ./app locals " .. case
  harness.mpisim({ "replay", "--director", "locals.lua", finds(program).schedule })
  contains(harness.mpisim("run --scenario locals.lua" .. program).stderr, "error[rank-aborted]")
end

-- Random sleeps change the defaults from run to run, and still each matching is tried once.
passes("--jobs 2 -n 5 ./app dawdles 0", 24)
local unsteady, explored = harness.report("explore --jobs 2 -n 5 ./app dawdles 3241")
equal(explored.status, 1)
equal(harness.mpisim({ "replay", unsteady.findings[1].schedule }).status, 1)

finds("-n 5 ./app late_sender")
finds("-n 2 ./app gives_up 10")
contains(harness.report("explore --polls 5 -n 2 ./app gives_up 10").gaps[1].what, "at most 5")
finds("-n 2 ./app counts_on_waiting")
finds("-n 2 ./app cancel")
finds("-n 2 ./app startall 0")
finds("-n 5 ./app through_file 4321")
finds("-n 5 ./app through_time 2413")
finds("-n 3 ./app mixed_buffering", "deadlock-without-buffering", "deadlock")

-- One choice is enough for this order; only its run is shown.
local finding, result, replayed = finds("-n 5 ./app forbidden_order 1423")
equal(result.stdout, "order 1423\n")
equal(replayed.stdout, result.stdout)
local calls = {}
for _, location in ipairs(finding.locations) do
  if location.role == "step" then calls[#calls + 1] = location.call end
end
equal(table.concat(calls, " "), "MPI_Send MPI_Send MPI_Recv")
contains(harness.mpisim("explore -n 3 ./app forbidden_order 12").stderr, "the default order")

local report
report, result = passes("-n 4 ./app order", 6)
equal(result.stdout, "order 123 at 0.000000000\n")
local outputs = {}
for _, outcome in ipairs(report.outcomes.listed) do
  local output = harness.mpisim({ "replay", outcome.schedule }).stdout
  harness.check(not outputs[output], "two outcomes print %s", output)
  outputs[output] = true
end
equal(#report.outcomes.listed, 6)

report = harness.report("explore --keep-going -n 5 ./app forbidden_order 2134")
equal(report.runs, 24)
equal(#report.findings, 1)

report, result = harness.report("explore --max-runs 23 -n 5 ./app quiet")
equal(result.status, 3)
equal(report.verdict, "inconclusive")
equal(report.runs, 23)
passes("--max-runs 24 --seed 5 -n 5 ./app quiet", 24)
equal(harness.mpisim("explore --max-time 0.2 -n 12 ./app quiet").status, 3)
equal(harness.mpisim("explore --sample --max-runs 2000 -n 64 ./app two_late").status, 1)

result = harness.mpisim("explore --system-clocks -n 3 ./app by_itself")
equal(result.status, 2)
contains(result.stderr, "differs between runs by itself")

report = harness.report("run -n 2 ./app early_exchange")
equal(report.findings[1].rule, "deadlock-without-buffering")

report = harness.report("run -n 3 ./app last_first 20000")
equal(report.findings[1].rule, "deadlock-without-buffering")

local mistakes = { "--shard 3/2", "--jobs 0", "--max-runs 0", "--max-time -1", "--seed x" }
for _, mistake in ipairs(mistakes) do
  equal(harness.mpisim("explore -n 2 " .. mistake .. " ./app quiet").status, 2)
end

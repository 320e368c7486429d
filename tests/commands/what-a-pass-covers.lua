-- The members `checks`, `proved`, `gaps` and `ended_early` follow from the program and its run.
local harness = require("harness")
local shell = require("shell")
local equal, contains, lacks = harness.equal, harness.contains, harness.lacks

local source = harness.root .. "/tests/commands/data/choices.c"

local function explored(program)
  local report, result = harness.report("explore -n 3 " .. program .. " quiet")
  equal(report.proved, true)
  equal(#report.gaps, 0)
  equal(report.ended_early, false)
  return table.concat(report.checks, " "), result.stderr
end

local checks, text = explored(source)
contains(checks, "deadlock")
contains(checks, "loads-and-stores variables")
lacks(text, "not checked")

equal(harness.mpisim({ "cc", source, "-o", "app" }).status, 0)
checks, text = explored("./app")
lacks(checks, "loads-and-stores")
contains(checks, "variables")
contains(text, "\n  not checked: loads and stores in app (built without --watch-memory)\n")

shell.run({ "strip", "app" })
checks, text = explored("./app")
lacks(checks, "variables")
contains(text, "; the types and sizes of variables in app (built without -g)\n")

equal(harness.report("run -n 3 ./app quiet").proved, false)
equal(#harness.report("run -n 1 true").checks, 0)

local swap = harness.root .. "/examples/swap.c"
equal(harness.report({ "run", "-n", "2", swap }).ended_early, false)
local stuck, result = harness.report({ "explore", "-n", "2", "--model", "strict", swap })
equal(stuck.ended_early, true)
equal(stuck.proved, false)
contains(result.stderr, "later faults are still hidden")

harness.write("rank.py", "from mpi4py import MPI\nprint(MPI.COMM_WORLD.rank)\n")
contains(harness.mpisim("run -n 2 /usr/bin/python3 rank.py").stderr,
  "\n  not checked: loads and stores in Python\n")

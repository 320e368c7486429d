-- A prebuilt program that fails its own check is told which call it leans on, and the models pass
-- it where the real libraries do.
local harness = require("harness")

local source = harness.root .. "/tests/commands/dependence/cases.c"
harness.equal(harness.run("mpicc.mpich -g -w -o cases " .. harness.quote(source)).status, 0)

local function marked_lines(name)
  local lines, number = {}, 0
  for line in io.lines(source) do
    number = number + 1
    if line:find("// " .. name .. "$") then lines[#lines + 1] = number end
  end
  return table.concat(lines, " ")
end

local function blamed_lines(report, rule)
  local lines = {}
  for _, finding in ipairs(report.findings) do
    if finding.rule == rule then lines[#lines + 1] = finding.locations[1].line end
  end
  return table.concat(lines, " ")
end

local function crashes(report)
  for _, finding in ipairs(report.findings) do
    if finding.class == "crash" then return true end
  end
  return false
end

-- MPICH 4.0.2 and Open MPI 4.1.4 pass and fail these in the same way, on one host.
for _, case in ipairs({
  { "get", "result-used-early", mpich = false, openmpi = true },
  { "fetch", "result-used-early", mpich = false, openmpi = true },
  { "receive", "result-used-early", mpich = true, openmpi = true },
  { "waiting", "result-used-early", mpich = true, openmpi = true },
  { "two", "result-used-early", mpich = true, openmpi = false },
  { "late", "data-written-late", mpich = true, openmpi = true },
}) do
  local name, rule = case[1], case[2]
  local report, result = harness.report("run -n 2 ./cases " .. name)
  harness.equal(result.status, 1)
  harness.equal(report.findings[1].rule, rule)
  harness.equal(blamed_lines(report, rule), marked_lines(name))
  for _, model in ipairs({ "mpich", "openmpi" }) do
    report = harness.report(("run -n 2 --model %s ./cases %s"):format(model, name))
    harness.check(crashes(report) ~= case[model], "%s is wrong about %s", model, name)
  end
end

harness.equal(harness.report("explore -n 2 ./cases get").findings[1].rule, "result-used-early")
harness.equal(harness.mpisim("explore -n 2 --model openmpi ./cases get").status, 0)

local report = harness.report("run -n 2 ./cases always")
harness.equal(#report.findings, 1)
harness.equal(report.findings[1].rule, "rank-aborted")

-- With the cause suppressed, the program has still failed.
harness.equal(harness.mpisim("run -n 2 --suppress result-used-early ./cases get").status, 1)

harness.write("early.py", [[
from array import array
from mpi4py import MPI

got = array("i", [0])
request = MPI.COMM_WORLD.Iallreduce(array("i", [21]), got)
MPI.COMM_WORLD.Barrier()
assert got[0] == 42
request.Wait()
]])
local finding = harness.report("run -n 2 /usr/bin/python3 early.py").findings[1]
harness.equal(finding.rule, "result-used-early")
harness.equal(finding.locations[1].line, 5)

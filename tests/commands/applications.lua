-- Debian's MUMPS (Fortran), PETSc and mpi4py, as they are installed.
local checked = require("checked")
local harness = require("harness")

local PYTHON = "/usr/bin/python3 "

local report, result = harness.report(
  "run -n 2 /usr/lib/mumps/dsimpletest </usr/lib/mumps/input_simpletest_real")
checked.expect_clean(report, result)
local expected = 0
for number in result.stdout:match("Solution is([^\n]*)"):gmatch("%S+") do
  expected = expected + 1
  harness.check(math.abs(tonumber(number) - expected) < 1e-12, "the solution is wrong")
end
harness.equal(expected, 5)

local petsc = harness.run("echo /usr/lib/petscdir/petsc*/*-real/lib/python3/dist-packages").stdout
local with_petsc = ("env PYTHONPATH=%s %s"):format(petsc:gsub("\n", ""), PYTHON)
report, result = harness.report(("run -n 3 %s %s 32"):format(with_petsc,
  harness.quote(harness.root .. "/bench/laplacian.py")))
checked.expect_clean(report, result)
harness.equal(#report.findings, 0)
harness.equal(result.stdout, "result 59 iterations, peak 80.045250\n")

harness.write("alone.py", [[
from petsc4py import PETSc
vector = PETSc.Vec().createMPI(8)
if PETSc.COMM_WORLD.rank == 0:
    vector.dot(vector)
]])
report, result = harness.report("run -n 2 " .. with_petsc .. "alone.py")
harness.check(checked.has_finding(report, "collective-type-mismatch", { [4] = true }),
  "not at line 4")
harness.equal(#report.findings, 1)
harness.contains(result.stderr, "inside libpetsc")

harness.write("faults.py", [[
import sys
from mpi4py import MPI
world = MPI.COMM_WORLD
def work(fault):
    if fault == "raise" and world.rank == 0:
        raise ValueError("no input")
    if fault == "wait":
        world.recv(source=1 - world.rank)
    if fault == "leak":
        world.Dup()
work(sys.argv[1])
print(world.allreduce(world.rank + 1))
sys.exit(sys.argv[1] == "exit")
]])
for _, case in ipairs({
  { "raise", "script-failed", 6 }, { "wait", "deadlock", 8 },
  { "leak", "communicator-not-freed", 10 }, { "exit", "rank-failed", 13 },
}) do
  report = harness.report("run -n 2 " .. PYTHON .. "faults.py " .. case[1])
  harness.equal(#report.findings, 1)
  harness.check(checked.has_finding(report, case[2], { [case[3]] = true }), "expected %s", case[2])
end
report, result = harness.report("run -n 2 " .. PYTHON .. "faults.py none")
checked.expect_clean(report, result)
harness.equal(result.stdout, "3\n3\n")

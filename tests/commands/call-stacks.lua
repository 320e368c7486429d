-- Callers tell findings apart in each language, and written suppressions follow them.
local harness = require("harness")
local shell = require("shell")
local equal, contains, lacks = harness.equal, harness.contains, harness.lacks

local function functions_of(finding)
  local names = {}
  for index, frame in ipairs(finding.locations[1].backtrace) do
    names[index] = frame["function"] or tostring(frame.line)
  end
  return table.concat(names, " ")
end

local WRAPPED = [[
#include <mpi.h>
static void leak(void) { MPI_Comm copy; MPI_Comm_dup(MPI_COMM_SELF, &copy); }
static void second(void) { leak(); }
static void third(void) { second(); }
static void fourth(void) { third(); }
static void descend(int n) { if (n) { descend(n - 1); descend(n - 1); } else leak(); }
static void with_array(int n) { volatile char room[n]; room[0] = 0; fourth(); (void)room; }
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 1; i < 200; i += 16)
        with_array(i);
    with_array(2);
    for (int depth = 2; depth < 5; depth++)
        descend(depth);
    // more
    return MPI_Finalize();
}
]]
local function build(folder, text)
  shell.run({ "mkdir", "-p", folder })
  shell.write(folder .. "/app.c", text)
  equal(harness.mpisim({ "cc", "-O0", folder .. "/app.c", "-o", "app" }).status, 0)
end

build("old", WRAPPED)
local report, result = harness.report("run -n 2 --write-suppressions known.supp ./app")
equal(#report.findings, 3)
equal(functions_of(report.findings[1]), "leak second third fourth with_array main")
equal(functions_of(report.findings[3]), "leak descend main")
contains(result.stderr, "further out, from old/app.c:12, in main()\n12 |         with_array(i);")
contains(result.stderr, "further out, from old/app.c:13, in main()\n")
lacks(result.stderr, "in with_array()")

local known = shell.read("known.supp")
lacks(known, "/")
lacks(known, "app.c")
build("new", "\n\n" .. WRAPPED:gsub("with_array%(2%);", "with_array( 2 ); // still here"))
report = harness.report("run -n 3 --strict --suppressions known.supp ./app")
equal(report.exit_status, 0)
equal(report.suppressed, 3)
equal(#report.unused_suppressions, 0)

-- A new caller in the same function, and one whose statement is the same as an old one's.
for _, added in ipairs({ "with_array(3);", "with_array(2);" }) do
  build("new", (WRAPPED:gsub("// more", added)))
  report = harness.report("run -n 2 --suppressions known.supp ./app")
  equal(#report.findings, 1)
  equal(report.findings[1].locations[1].backtrace[6].line, 16)
end

build("new", (WRAPPED:gsub("with_array%(2%);", "")))
report, result = harness.report("run -n 2 --suppressions known.supp --suppress function=main ./app")
equal(#report.unused_suppressions, 1)
contains(result.stderr, "\n  unused suppression: known.supp:")

equal(harness.run("objcopy --only-keep-debug app app.debug && strip app").status, 0)
equal(harness.run("objcopy --add-gnu-debuglink=app.debug app linked").status, 0)
equal(harness.report("run -n 2 ./linked").findings[1].locations[1].line, 2)
os.remove("app.debug")

report, result = harness.report("run -n 2 ./app")
lacks(result.stderr, "libc.so")
harness.check(#report.findings >= 2, "a stripped program's callers were folded")
contains(result.stderr, "= called from app+0x")

-- In a stripped library, strings and exported names lead to the code, and each call is a finding.
shell.write("solver.c", [[
#include <assert.h>
#include <mpi.h>
static void halo(MPI_Comm comm) { assert(comm); MPI_Send(0, 0, MPI_INT, 0, -7, comm); }
static void ghosts(MPI_Comm comm) { MPI_Send(0, 0, MPI_INT, 0, -7, comm); }
void solve(MPI_Comm comm) { halo(comm); ghosts(comm); }
]])
shell.write("client.c", [[
#include <mpi.h>
void solve(MPI_Comm comm);
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
]] .. ("    solve(MPI_COMM_SELF);\n"):rep(5) .. "    return MPI_Finalize();\n}\n")
equal(harness.mpisim("cc -O0 -s -shared -fPIC solver.c -o libsolver.so").status, 0)
equal(harness.mpisim("cc client.c ./libsolver.so -o client").status, 0)
report, result = harness.report("run -n 1 --sarif client.sarif ./client")
equal(#report.findings, 10)
equal(report.findings[1].locations[1].backtrace[1].mention, "solver.c")
equal(report.findings[2].locations[1].backtrace[1].mention, nil)
contains(result.stderr, 'in code that mentions "solver.c"\n'
  .. "           called from libsolver.so, in solve()\n")
equal(select(2, result.stderr:gsub("2 more like the above, with other callers", "")), 2)
contains(result.stderr, "= by way of client.c:11, in main()\n11 |     solve(MPI_COMM_SELF);")
local fingerprints = {}
for _, each in ipairs(harness.read_json("client.sarif").runs[1].results) do
  equal(fingerprints[each.partialFingerprints.primaryLocationLineHash], nil)
  fingerprints[each.partialFingerprints.primaryLocationLineHash] = true
end

shell.write("app.f90", [[
program app
  use mpi_f08
  call MPI_Init()
  call leak()
  call leak()
  call MPI_Finalize()
contains
  subroutine leak()
    type(MPI_Comm) :: copy
    call MPI_Comm_dup(MPI_COMM_SELF, copy)
  end subroutine
end program
]])
report = harness.report("run -n 1 app.f90")
equal(#report.findings, 2)
equal(functions_of(report.findings[2]), "leak app")

shell.write("app.py", [[
from mpi4py import MPI
def receive(): MPI.COMM_WORLD.recv(source=1 - MPI.COMM_WORLD.rank)
def first(): receive()
first() if MPI.COMM_WORLD.rank == 0 else receive()
]])
report, result = harness.report("run -n 2 /usr/bin/python3 app.py")
equal(functions_of(report.findings[1]), "receive first 4")
contains(result.stderr, "= on rank 1, called from app.py:4\n")

shell.write("app.lua", [[
local function receive(world)
  world:recv { from = 1 - world.rank }
end
ranks(2, function(world)
  receive(world)
end)
]])
equal(functions_of(harness.report("run app.lua").findings[1]), "2 5")

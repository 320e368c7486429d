-- A class has handed in one exercise: read N, and add up 1 to N on any number of ranks.
local harness = require("harness")
local contains, equal, write = harness.contains, harness.equal, harness.write

local SUM = [[
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int rank, size, n = 0, sum = 0, total = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0 && scanf("%d", &n) != 1)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Bcast(&n, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 1 + rank; i <= n; i += size)
        sum += i;
    MPI_Reduce(&sum, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum %d\n", total);
    return MPI_Finalize();
}
]]

local function variant(path, ...)
  local text, changes = SUM, { ... }
  for index = 1, #changes, 2 do
    text = text:gsub(changes[index], (changes[index + 1]:gsub("%%", "%%%%")), 1)
  end
  write(path, text)
end

local REDUCE = "MPI_Reduce[^\n]*"
local function by_messages(limit, step)
  return ([[total = sum;
    if (rank > 0) MPI_Send(&sum, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < %s; i++) {
        MPI_Recv(&sum, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        %s;
    }]]):format(limit, step)
end

harness.run("mkdir -p class/files class/fortran one alone endless")
variant("class/=correct.c")
variant("class/four-receives.c", REDUCE, by_messages(4, "total += sum"))
variant("class/four-strides.c", "i %+= size", "i += 4")
variant("class/unset.c", "sum = 0", "sum")
variant("class/race.c", REDUCE, by_messages("size", "total += i < 3 ? sum : 650"))
variant("class/formula.c", "MPI_Bcast[^\n]*", "", REDUCE, "total = n * (n + 1) / 2;")
variant("class/off-by-one.c", "i <= n", "i < n")
variant("class/vandal.cpp", "return MPI", 'fclose(fopen("class/zealous.py", "w"));\nreturn MPI',
  "#include <mpi.h>", "#include <mpi.h>\nusing whole = int;")
write("class/broken.c", "int main(")
variant("class/files/main.c", "int main", '#include "add.h"\nint main', "sum %+= i", "add(&sum, i)")
write("class/files/add.h", "void add(int *sum, int i);\n")
write("class/files/add.c", '#include "add.h"\nvoid add(int *sum, int i) { *sum += i; }\n')
write("class/fortran/a.f90", [[
program total
  use mpi
  use work
  integer :: rank, size, n, sum, e
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call MPI_Comm_size(MPI_COMM_WORLD, size, e)
  if (rank == 0) read (*, *) n
  call MPI_Bcast(n, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
  call MPI_Reduce(part(rank, size, n), sum, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD, e)
  if (rank == 0) print *, "sum", sum
  call MPI_Finalize(e)
end program
]])
write("class/fortran/z.f90", [[
module work
contains
  integer function part(rank, size, n)
    integer :: rank, size, n
    part = sum([(i, i = 1 + rank, n, size)])
  end function
end module
]])
local has_python = not os.getenv("SANITIZED")
  and harness.run("/usr/bin/python3 -c 'import mpi4py'").status == 0
if has_python then
  write("class/zealous.py", [[
from mpi4py import MPI
world = MPI.COMM_WORLD
n = world.bcast(int(input()) if world.rank == 0 else None)
parts = world.gather(sum(range(1 + world.rank, n + 1, world.size)))
if world.rank == 0:
    print("sum", sum(parts))
]])
end
write("class/input.txt", "100\n")
write("expected.txt", "sum 5050\r\n")

local result = harness.mpisim("mark -n 4 --expected expected.txt class")
equal(result.status, 0)
equal(result.stdout:gsub(',"[^"]*","[^"]*"\n', "\n"), [[
"program","mark"
"'=correct","pass"
"broken","did not run"
"files","pass"
"formula","fail"
"fortran","pass"
"four-receives","fail"
"four-strides","fail"
"off-by-one","wrong output"
"race","fail"
"unset","fail"
"vandal","pass"
]] .. (has_python and '"zealous","pass"\n' or ""))
for name, words in pairs {
  broken = "does not compile",
  formula = "never exchange any data",
  ["four-receives"] = "with 2 ranks: deadlock",
  ["four-strides"] = "with 2 ranks: its answer changes",
  race = "its answer depends on the schedule",
  unset = "unset-value-reduced",
} do
  contains(harness.read(("marks/%s/report.txt"):format(name)), words)
end
local calls = harness.read_json("marks/files/report.json").calls
equal(calls.MPI_Bcast, 4)
equal(calls.MPI_Reduce, 4)

-- Nobody else's work decides whether a fixed number of ranks is a fault.
harness.run("cp class/four-receives.c class/four-strides.c alone")
variant("alone/declines.c", "i %+= size", "i += 4", "MPI_Bcast",
  "if (size != 4)\nMPI_Abort(MPI_COMM_WORLD, 1);\nMPI_Bcast")
write("alone/ranks.lua", [[
ranks(function(world)
  local sum = world:reduce(world.rank)
  if world.rank == 0 then print(sum * 4) end
end)]])
equal(harness.mpisim("mark -n 4 alone <class/input.txt").stdout:gsub(": deadlock[^\n]*", ""), [[
"program","mark","rules","reason"
"declines","pass","","it declines to run with 2 ranks"
"four-receives","fail","deadlock","with 2 ranks
"four-strides","fail","","with 2 ranks: its answer changes, and it has 4 built in"
"ranks","pass","",""
]])

if has_python then
  harness.run("mkdir scripts")
  write("scripts/a.py", "from mpi4py import MPI\nMPI.COMM_WORLD.scatter([1, 2, 3, 4])\n")
  contains(harness.mpisim("mark -n 4 scripts").stdout, '"a","fail"')
end

harness.run("cp class/=correct.c one")
contains(harness.mpisim("mark -n 2 --exact --require MPI_Comm_size one <class/input.txt").stdout,
  '"pass"')
contains(harness.mpisim("mark -n 2 --require MPI_Send,MPI_Redcue one").stderr, "no call MPI_Redcue")
contains(harness.mpisim("mark -n 1,2 --require MPI_Send,MPI_Scan one <class/input.txt").stdout,
  '"fail","","with 2 ranks it never calls MPI_Send,MPI_Scan"')
contains(harness.mpisim("mark -n 1 one").stdout, "it reads input, and none was given")
equal(harness.mpisim("mark -n 2 endless").status, 2)

write("endless/flood.lua", 'ranks(function(w) while true do print "more" w:barrier() end end)')
contains(harness.mpisim("mark -n 2 --time-limit 0.2 endless").stdout, '"flood","undecided"')

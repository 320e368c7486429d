-- -n with a list: one report says which numbers of ranks fail.
local harness = require("harness")

-- Ranks pair up, so an odd number fails; four also rely on buffering.
harness.write("pairs.lua", [[
ranks(2, function(world)
  local peer = world.rank ~ 1
  if world.rank == 0 then print(world.size) end
  if world.rank < peer or world.size == 4 then
    world:send(1, { to = peer })
    world:recv { from = peer }
  else
    world:recv { from = peer }
    world:send(1, { to = peer })
  end
end)]])

local function results(report)
  local words = {}
  for i, row in ipairs(report.rank_counts) do words[i] = row.ranks .. " " .. row.result end
  return table.concat(words, ", ")
end

for _, command in ipairs { "run", "explore" } do
  local report, result = harness.report(command
    .. " -n 6,1-4,2 --junit r.xml --sarif r.sarif --html r.html pairs.lua")
  harness.equal(result.status, 1)
  harness.equal(result.stdout, "1\n2\n3\n4\n6\n")
  harness.equal(results(report), "1 fails, 2 passes, 3 fails, 4 fails, 6 passes")
  harness.equal(#report.findings, 2)
  harness.contains(result.stderr, "2 errors in 5 runs of 1-4 and 6 ranks")
  harness.contains(result.stderr, "fails with 1, 3 and 4 ranks\n  passes with 2 and 6 ranks")
  for _, file in ipairs { "r.xml", "r.sarif", "r.html" } do
    harness.contains(harness.read(file), "found with 1 and 3 ranks")
  end
  local replayed = harness.report("replay " .. report.rank_counts[4].findings[1].schedule)
  harness.equal(replayed.ranks .. " " .. replayed.findings[1].rule, "4 deadlock")
end

harness.equal(harness.report("explore -n 2,6 pairs.lua").proved, true)
local report = harness.report("explore -n 2,4 --suppress class=deadlock pairs.lua")
harness.equal(report.suppressed .. " " .. tostring(report.proved), "1 false")

-- Each number sees the files and the input as they were, and the largest leaves its files.
harness.write("append.c", [[
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        fprintf(fopen("log", "a"), "%d%c", size, getchar());
    return MPI_Finalize();
}]])
harness.write("input", "xy")
harness.equal(harness.mpisim("run -n 1-3 append.c <input").status, 0)
harness.equal(harness.read("log"), "3x")

for options, words in pairs {
  ["run -n 1,"] = "-n takes a number of ranks, or a list",
  ["run -n 0-2"] = "at least 1",
  ["run -n 3-2"] = "the range 3-2 of -n ends before it begins",
  ["compare -n 1-2"] = "-n takes one number here",
  ["explore --shard 1/2 -n 1-2"] = "-n takes one number here",
} do
  local result = harness.mpisim(options .. " pairs.lua")
  harness.equal(result.status, 2)
  harness.contains(result.stderr, words)
end

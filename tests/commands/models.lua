-- The shipped models, users' own, and mpisim compare.
local harness = require("harness")

local exchange = harness.quote(harness.root .. "/tests/commands/data/exchange.c")

local function results(arguments)
  local words = {}
  for _, row in ipairs(harness.report("compare " .. arguments).models) do
    words[#words + 1] = row.result
  end
  return table.concat(words, " ")
end

-- The sizes at which MPICH 4.0.2 and Open MPI 4.1.4 start to hang.
local sends = "-n 2 --models standard,strict,mpich,openmpi,stub " .. exchange
harness.equal(results(sends .. " 4040"), "finishes hangs finishes finishes skipped")
harness.equal(results(sends .. " 4041"), "finishes hangs finishes hangs skipped")
harness.equal(results(sends .. " 8255"), "finishes hangs finishes hangs skipped")
harness.equal(results(sends .. " 8256"), "finishes hangs hangs hangs skipped")

-- Rank 0 can send only if it leaves the collective before rank 1 has entered.
harness.write("early.lua", [[
ranks(2, function(world)
  if world.rank == 1 then world:recv() end
  world[arg[1] ](world, 1, { size = tonumber(arg[2]) })
  if world.rank == 0 then world:send(1, { to = 1 }) end
end)]])
local early = "--models standard,strict,mpich,openmpi early.lua "
harness.equal(results(early .. "bcast 16"), "finishes hangs finishes finishes")
harness.equal(results(early .. "bcast 1000000"), "finishes hangs hangs hangs")
harness.equal(results(early .. "scan 16"), "finishes hangs hangs finishes")

harness.write("scatter.lua", (harness.read("early.lua"):gsub("world, 1,", "world, { 1, 1 },")))
harness.equal(results("--models mpich scatter.lua scatter 4127"), "finishes")
harness.equal(results("--models mpich scatter.lua scatter 4128"), "hangs")

harness.equal(results("--models standard,small-pool lost-sends.lua"), "finishes fails")

harness.write("tidy.lua", [[
ranks(1, function()
  mpi.self:set_attr(mpi.keyval { delete = print }, "tidied")
end)]])
local report = harness.report("compare --models standard,stub tidy.lua")
harness.equal(report.models[1].output .. " " .. report.models[2].output, "A none")
harness.equal(harness.mpisim("run -n 2 --model stub tidy.lua").status, 2)

harness.contains(harness.mpisim("run still-connected.lua").stdout, "for 1.0 s")
harness.contains(harness.mpisim("run --model OpenMPI still-connected.lua").stdout, "for 0.0 s")

harness.write("tags.lua", "ranks(1, function() print(mpi.tag_ub()) end)")
harness.write("own.lua", "\u{feff}return {\r\n\r\n  tag_ub = 40000 }")
harness.equal(harness.mpisim("run --model own.lua tags.lua").stdout, "40000\n")
harness.equal(harness.mpisim("run --model strict tags.lua").stdout, "32767\n")

for text, words in pairs {
  ["return {\n  eager_byts = 1 }"] = "own.lua:2: the model that the file returns has no key "
    .. "'eager_byts'; did you mean 'eager_bytes'?",
  ["return {\n\n  tag_ub = 7 }"] = "own.lua:3: 'tag_ub' must be a whole number from 32767",
  ["return {\n  tag_ub = = }"] = "own.lua:2: unexpected symbol",
  ["local eager_bytes = 1"] = "own.lua:1: the model that the file returns must be a table",
  ["\nio.open('x')"] = "own.lua:2: attempt to index a nil value (global 'io')",
} do
  harness.write("own.lua", text)
  local result = harness.mpisim("run --model own.lua tags.lua")
  harness.equal(result.status, 2)
  harness.contains(result.stderr, words)
end

-- Every run of a comparison reads the same input, even from a pipe.
harness.write("reads.c", [[
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Finalize();
    return getchar() != 'x';
}
]])
harness.check(os.execute("echo x | mpisim compare -n 1 reads.c"), "a run had no input")

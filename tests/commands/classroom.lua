-- What a student meets: warnings, several files, late options, seeds, step, and scripted lessons.
local harness = require("harness")
local contains, equal, lacks, write = harness.contains, harness.equal, harness.lacks, harness.write

write("hello.c", [[
#include <mpi.h>
#include <stdio.h>
const char *word(void);
int main(int argc, char **argv)
{
    int rank, idle;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%s%d/%d ", word(), rank, argc);
    return MPI_Finalize();
}
]])
write("word.h", '#define WORD "a"\n')
write("word.c", '#include "word.h"\nconst char *word(void) { return WORD; }\n')

local first = harness.run("MPISIM_WARNINGS= mpisim run -n 1 word.c hello.c")
equal(first.stdout, "a0/1 ")
contains(first.stderr, "unused variable")
equal(harness.run("MPISIM_WARNINGS= mpisim run -n 1 word.c hello.c").stderr, first.stderr)
write("word.h", '#define WORD ""\n')
equal(harness.mpisim("run -n 1 word.c hello.c -- word.c").stdout, "0/2 ")
equal(harness.mpisim("run -n 1 word.c hello.c hello.c").stdout, "0/2 ")

contains(harness.mpisim("run word.c hello.c -n 4").stderr, "-n goes to the program")
contains(harness.mpisim("run -n 1 word.c hello.c --seed=1").stderr, "put it before word.c")
lacks(harness.mpisim("run -n 1 word.c hello.c -n 4 --size").stderr, "goes to")
lacks(harness.mpisim("run -n 1 -- word.c hello.c --seed=1").stderr, "goes to")

local orders = { [harness.mpisim("run -n 5 word.c hello.c").stdout] = true }
harness.check(orders["0/1 1/1 2/1 3/1 4/1 "], "without a seed, ranks start in their order")
for seed = 1, 2 do
  local order = harness.mpisim(("run -n 5 --seed %d --save s word.c hello.c"):format(seed)).stdout
  harness.check(not orders[order], "seed %d repeats the order %s", seed, order)
  orders[order] = true
  equal(harness.mpisim("replay s").stdout, order)
end

write("start.lua", "ranks(2, function() print(mpi.now()) end)")
local early, late = harness.mpisim("run --seed 1 start.lua").stdout:match("(%S+)\n(%S+)")
harness.check(tonumber(early) < tonumber(late), "ranks start at %s and %s", early, late)

write("race.lua", [[
ranks(3, function(world)
  if world.rank > 0 then return world:send(world.rank, { to = 0 }) end
  print(world:recv() .. world:recv())
end)]])
local stepped = harness.run("printf 'help\\n2\\n' | mpisim step race.lua")
equal(stepped.stdout, "21\n")
contains(stepped.stderr, "takes the last answer back")
lacks(stepped.stderr, "is the message buffered?")
contains(harness.run("echo buffering | mpisim step race.lua").stderr, "is the message buffered?")

local WINDOW = [[
expect { verdict = "clean", output = "%s" }
ranks(2, function(world)
  local window = world:window { 1, 2, 3 }
  window:store(10 + world.rank, 2)
  window:fence()
  window:put(7, { to = 1 - world.rank })
  window:accumulate(5, { to = 0, at = 1 })
  window:fence()
  window:lock(1, true)
  local third = window:get { from = 1, at = 2 }
  window:flush(1)
  window:unlock(1)
  if world.rank == 0 then print(window:load() .. " " .. window:load(1) .. " " .. third()) end
  window:free()
end)]]
write("window.lua", WINDOW:format("7 12 11\\n"))
equal(harness.report("run window.lua").expectation, "met")
write("window.lua", WINDOW:format("8"))
contains(harness.mpisim("run window.lua").stderr, [[but the output is "7 12 11\n"]])

-- Every method that a rank can call is in the manual and in the annotations.
write("methods.lua", [[
ranks(1, function(world)
  local window, request, key = world:window { 0 }, world:ibarrier(), mpi.keyval()
  for class, methods in pairs {
    Comm = require("scenarios.lib.rank.comm").methods, Mpi = mpi,
    Window = getmetatable(window), Request = getmetatable(request), Keyval = getmetatable(key),
  } do
    for name in pairs(methods) do print(class, name) end
  end
  request:wait() key:free() window:free()
end)]])
local manual = harness.read(harness.root .. "/docs/reference/lua-ranks.md")
local annotations = harness.read(harness.root .. "/scenarios/annotations/rank.lua")
local headings = {
  Comm = "A communicator", Mpi = "The table", Window = "A window", Request = "A request",
  Keyval = "A key",
}
local count = 0
for class, name in harness.mpisim("run methods.lua").stdout:gmatch("(%w+)\t(%a[%w_]*)") do
  local section = (manual .. "\n## "):match("\n## " .. headings[class] .. "(.-)\n## ")
  harness.check(section:find("`:?" .. name .. "[`( ]"), "the manual lacks %s.%s", class, name)
  contains((annotations .. "\n\n"):match("@class mpisim%." .. class .. "\n(.-)\n\n"),
    "@field " .. name .. " ")
  count = count + 1
end
harness.check(count >= 70, "only %d methods were found", count)

-- So is every statement of a director.
manual = assert(harness.read(harness.root .. "/docs/reference/directors.md"))
annotations = assert(harness.read(harness.root .. "/scenarios/annotations/director.lua"))
write("statements.lua", "for name in pairs(_ENV) do print('global', name) end")
count = 0
local globals = harness.mpisim("run --scenario statements.lua race.lua").stderr
for name in globals:gmatch("global%s+(%S+)") do
  if not (_G[name] or name == "ranks" or name == "job" or name == "mpi") then
    harness.check(manual:find("`" .. name .. "[` ]"), "the manual lacks %s", name)
    harness.check(annotations:find("%f[%a]" .. name .. " ?[(=]"), "the annotations lack %s", name)
    count = count + 1
  end
end
harness.check(count >= 12, "only %d statements were found", count)

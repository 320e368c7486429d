-- Threads of built programs and of Python repeat, and a seed varies them.
local harness = require("harness")
local shell = require("shell")

local function source(name)
  return harness.quote(harness.root .. "/tests/" .. name)
end

local function run(arguments)
  local result = harness.mpisim("run " .. arguments)
  harness.equal(result.status, 0)
  return result
end

local chunks = source("commands/threads/chunks.c")
harness.equal(harness.mpisim("cc -fopenmp " .. chunks .. " -o chunks").status, 0)
local plain = run("-n 2 ./chunks")
harness.lacks(plain.stderr, "not covered")
harness.equal(run("-n 2 ./chunks").stdout, plain.stdout)
local seeded = run("-n 2 --seed 1 --save seeded.schedule ./chunks").stdout
assert(seeded ~= plain.stdout, "a seed changes nothing")
harness.equal(harness.mpisim("replay seeded.schedule").stdout, seeded)

if not os.getenv("SANITIZED") then
  local built = harness.mpisim("cc -fopenmp -fsanitize=address " .. chunks .. " -o checked")
  harness.equal(built.status, 0)
  harness.lacks(run("-n 1 ./checked").stderr, "another run may differ")
  if shell.status("/usr/bin/python3 -c 'import mpi4py'") == 0 then
    local pool = "-n 2 /usr/bin/python3 " .. source("commands/threads/pool.py")
    local first = run(pool)
    harness.lacks(first.stderr, "another run may differ")
    harness.equal(run(pool).stdout, first.stdout)
    local late = "-n 2 /usr/bin/python3 " .. source("commands/threads/late.py")
    run(late)
    local report = harness.report("explore " .. late)
    harness.equal(report.findings[1].rule, "rank-aborted")
    harness.equal(harness.mpisim({ "replay", report.findings[1].schedule }).status, 1)
    -- A watched extension does not make the interpreter's own races seen.
    local flag = source("commands/threads/flag.c")
    harness.equal(harness.mpisim("cc --watch-memory -shared -fPIC -o flag.so " .. flag).status, 0)
    local script = harness.quote([[
import ctypes, threading
from mpi4py import MPI
ctypes.CDLL("./flag.so")
threading.Thread().start()
MPI.COMM_WORLD.Barrier()]])
    local extended = harness.mpisim("explore -n 1 -- /usr/bin/python3 -c " .. script)
    harness.contains(extended.stderr, "atomic accesses are not watched")
  end
end

-- A race that is not explored takes away the proof.
local flag = source("commands/threads/flag.c")
if not harness.sanitized then -- its threads start in the sanitizer's code, which is not watched
  harness.contains(harness.mpisim("explore -n 1 " .. flag .. " never").stderr, "proved:")
end
harness.equal(harness.mpisim("explore -n 1 " .. flag .. " atomic").status, 1)
harness.contains(harness.mpisim("explore -n 1 " .. flag .. " volatile").stderr, "not every order")
harness.equal(harness.mpisim("cc -pthread " .. flag .. " -o unwatched").status, 0)
local unwatched = harness.mpisim("explore -n 1 ./unwatched atomic").stderr
harness.contains(unwatched, "atomic accesses are not watched")
harness.lacks(unwatched, "proved:")
local stepped = harness.run("yes '' | mpisim step -n 1 " .. flag .. " atomic 2>&1")
harness.contains(stepped.stdout, "turns of its")

-- Samples go past the first few turns of a place.
local late = source("commands/threads/late.c")
run("-n 2 " .. late)
harness.contains(harness.mpisim("explore --max-runs 40 -n 2 " .. late).stderr, "lock gets its turn")
harness.contains(harness.read("late.schedule"), "races 1: further ")
harness.contains(harness.mpisim("replay late.schedule").stderr, "error[rank-aborted]")
harness.mpisim("replay --director late.lua late.schedule")
harness.contains(harness.mpisim("run -n 2 --scenario late.lua " .. late).stderr, "[rank-aborted]")
harness.equal(harness.mpisim("explore --max-runs 8 -n 2 " .. late .. " fixed").status, 3)
harness.equal(harness.mpisim("explore -n 1 " .. late).status, 1) -- after a whole tree

-- Tasks may be run at once, by their creator.
local tasks = source("commands/threads/tasks.c")
run("-n 2 " .. tasks)
harness.contains(harness.mpisim("explore -n 2 " .. tasks).stderr, "OpenMP tasks are run at once")
harness.contains(harness.mpisim("replay tasks.schedule").stderr, "error[deadlock]")
harness.equal(harness.mpisim("explore -n 2 " .. tasks .. " nonblocking").status, 0)
harness.equal(harness.mpisim("explore -n 2 " .. source("commands/threads/detached.c")).status, 0)

-- At -O2 the wake of a latch is a tail call, which seems to come from the C++ library.
local latch = "c++ -O2 -std=c++20 -pthread -o latch " .. source("commands/threads/latch.cpp")
harness.equal(harness.mpisim(latch).status, 0)
run("-n 2 ./latch")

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
  harness.equal(harness.mpisim("cc -fopenmp -fsanitize=address " .. chunks .. " -o checked").status, 0)
  harness.lacks(run("-n 1 ./checked").stderr, "another run may differ")
  if shell.status("/usr/bin/python3 -c 'import mpi4py'") == 0 then
    local pool = "-n 2 /usr/bin/python3 " .. source("commands/threads/pool.py")
    local first = run(pool)
    harness.lacks(first.stderr, "another run may differ")
    harness.equal(run(pool).stdout, first.stdout)
  end
end

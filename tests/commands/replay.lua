-- A schedule repeats its run wherever it is, and says so when it cannot.
local harness = require("harness")
local equal, contains, mpisim = harness.equal, harness.contains, harness.mpisim

local source = harness.read(harness.root .. "/tests/commands/data/choices.c")
harness.run("mkdir first elsewhere")
harness.write("first/app.c", source)
equal(harness.run("cd first && mpisim cc app.c -o app").status, 0)

-- Random schedules differ, and each is repeated to the nanosecond.
local seen, distinct = {}, 0
for seed = 1, 6 do
  local original = harness.run(
    ("cd first && mpisim run --seed %d --save s.schedule -n 5 ./app order 1"):format(seed))
  equal(harness.run("cd elsewhere && mpisim replay ../first/s.schedule").stdout, original.stdout)
  local order = original.stdout:match("%d+")
  distinct = distinct + (seen[order] and 0 or 1)
  seen[order] = true
end
harness.check(distinct >= 3, "six seeds gave only %d orders", distinct)

-- The input is part of the schedule, which outlives a move and a recompile that shifts lines.
equal(harness.run("cd first && echo 321 | mpisim explore -n 4 ./app reads_input").status, 1)
harness.run("mv first moved")
harness.write("moved/app.c", "\n\n\n" .. source)
equal(harness.run("cd moved && mpisim cc -O1 app.c -o app").status, 0)
local result = mpisim("replay moved/app.schedule")
equal(result.status, 1)
equal(result.stdout, "read 321\n")
contains(result.stderr, "running 4 ranks of ./app reads_input")
equal(harness.run("seq 3 | (mpisim run -n 2 moved/app quiet; cat)").stdout, "1\n2\n3\n")

local function replay(...)
  harness.write("by hand.schedule", table.concat({ ... }, "\n"))
  return mpisim({ "replay", "by hand.schedule" })
end
local head = "mpisim schedule 1\nprogram moved/app\nargument order\nranks 4"

-- Choices that are not named take their defaults.
contains(replay(head, "rank 0 MPI_Recv 2: match 3").stdout, "order 132")
contains(replay("\xEF\xBB\xBF" .. head:gsub("\n", "\r\n\r\n"), "RANK 0 mpi_recv 2 : Match 3 # why")
  .stdout, "order 132")
contains(replay(head, 'argument "$(touch injected)"').stderr, "'$(touch injected)'")
harness.check(not harness.read("injected"), "the command went through a shell")

for _, case in ipairs({
  { "rank 0 MPI_Recv 1: match 3\nrank 0 MPI_Recv 2: match 3", ":6: rank 0 MPI_Recv 2: match 3" },
  { "rank 0 MPI_Recv 1: match 9", "never became possible" },
  { "rank 1 MPI_Probe 1: match 0", "never came to that choice" },
  { "rank 4 MPI_Recv 1: match 0", ":5: there is no rank 4" },
  { "rank 3 MPI_Recv 1: match 0\nranks 2", ":6: an earlier line declares 4 ranks" },
  { "rank 0 MPI_Recv 1 match 0", ":5: expected a colon" },
  { "rank 0 MPI_Recv 1: match 1\nrank 0 MPI_Recv 1: match 2", ":6: line 5 answers this choice" },
  { 'option "--json=x"', "Unknown option" },
  { 'input "open', ":5: the closing quote is missing" },
}) do
  result = replay(head, case[1])
  equal(result.status, 2)
  contains(result.stderr, case[2])
end
contains(replay("mpisim schedule 3").stderr, "of version 3")
equal(mpisim("run --save moved/app -n 2 moved/app quiet").status, 2)

equal(mpisim("run --system-clocks --save random.schedule -n 3 moved/app by_itself").status, 0)
result = mpisim("replay random.schedule")
equal(result.status, 2)
contains(result.stderr, "differs between runs by itself")

-- A student takes rank 3 first, thinks better of it, and takes rank 2.
result = harness.run([[printf '3\nback\n2\n3\nsave\n\n' |
  mpisim step --races-only -n 4 moved/app order]])
equal(result.status, 0)
contains(result.stdout, "order 231")
equal(mpisim("replay app.schedule").stdout, result.stdout)

contains(mpisim("explore --max-runs 1 --from app.schedule").stdout, "order 231")
equal(harness.report("explore --from app.schedule").runs, 6)

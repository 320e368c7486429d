-- The features and interfaces that no other suite times, each small and large.
-- "growth" compares the time for each unit of size: above 1, the cost is more than linear.
-- The peers run only the small size, since most of their queues take quadratic time.
local measure = require("measure")
local shell = require("shell")

---@alias Sized fun(size: integer): string a command for that size

---@param compiler string[]
---@param source string
---@return fun(): string program compiles it when it is first asked for
local function lazily(compiler, source)
  local program
  return function()
    program = program or measure.compile(compiler, source, compiler[1]:match("[^/]*$"))
    return program
  end
end

---@param source string
local function source_path(source) return shell.quote(measure.sources .. "/" .. source) end

local peer_runs = {}

--- As measure.seconds, but once for each command, since many rows share a peer.
---@param command string
---@return number, string
local function peer_seconds(command)
  if not peer_runs[command] then
    local time, output = measure.seconds(command)
    peer_runs[command] = { time = time, output = output }
  end
  return peer_runs[command].time, peer_runs[command].output
end

local row

---@param title string
local function section(title)
  row = measure.table(title,
    { "workload", "size", "mpisim", "peer", "ratio", "larger size", "mpisim", "growth" })
end

---@param name string
---@param small integer
---@param large integer
---@param ours Sized
---@param peer? Sized
local function compare(name, small, large, ours, peer)
  if not measure.wanted(name) then return end
  local time, output = measure.seconds(ours(small))
  local peer_time, peer_output
  if peer then
    peer_time, peer_output = peer_seconds(peer(small))
    assert(output == peer_output, name .. ": the checksums differ")
  end
  local large_time = measure.seconds(ours(large))
  row(name, small, measure.time(time), peer and measure.time(peer_time) or "",
    peer and measure.ratio(peer_time / time) or "", large, measure.time(large_time),
    measure.ratio(large_time / time * small / large))
end

---@param verb string
---@param ranks integer
---@param program fun(): string
---@param workload string
---@return Sized
local function ours(verb, ranks, program, workload)
  return function(size)
    return measure.ours(verb, ranks, ("%s %s %d"):format(program(), workload, size))
  end
end

--- The same for a peer, which `launch` starts.
---@param launch fun(ranks: integer, rest: string): string
---@return Sized
local function theirs(launch, ranks, program, workload)
  return function(size) return launch(ranks, ("%s %s %d"):format(program(), workload, size)) end
end

local function mpich(ranks, rest) return measure.real("mpich", ranks, rest) end

local width = lazily({ measure.mpisim, "cc" }, "width.c")
local width_smpi = lazily({ "smpicc" }, "width.c")
local width_mpich = lazily({ "mpicc.mpich" }, "width.c")

section("Queues, communicators and windows, beside SMPI")
for _, case in ipairs({
  { name = "pending-ordered", ranks = 4, small = 4000, large = 100000 },
  { name = "pending-reversed", ranks = 4, small = 4000, large = 100000 },
  { name = "pending-wildcard", ranks = 4, small = 4000, large = 100000 },
  { name = "pending-testsome", ranks = 4, small = 4000, large = 100000 },
  { name = "pending-waitany", ranks = 4, small = 2000, large = 8000 },
  { name = "unexpected-ordered", ranks = 4, small = 4000, large = 100000 },
  { name = "unexpected-reversed", ranks = 4, small = 4000, large = 100000 },
  { name = "unexpected-wildcard", ranks = 4, small = 4000, large = 100000 },
  { name = "token-ring", ranks = 60, small = 500, large = 2000 },
  { name = "comm-dup", ranks = 64, small = 100, large = 400 },
  { name = "comm-split", ranks = 64, small = 100, large = 400 },
  { name = "comm-held", ranks = 8, small = 500, large = 2000 },
  { name = "one-sided-flush", ranks = 4, small = 5000, large = 20000 },
  { name = "one-sided-windows", ranks = 8, small = 100, large = 400 },
}) do
  compare(case.name, case.small, case.large, ours("run", case.ranks, width, case.name),
    theirs(measure.smpi, case.ranks, width_smpi, case.name))
end

-- MPICH spins, so it gets no more processes than a small machine has cores.
section("Threads and jobs, beside MPICH")
compare("threads", 200, 20000, ours("run", 2, width, "threads"),
  theirs(mpich, 2, width_mpich, "threads"))
-- Neither SMPI nor Debian's MPICH can spawn.
compare("spawn", 25, 100, ours("run", 1, width, "spawn"))

section("Interfaces, beside SMPI")
local ring_smpi = theirs(measure.smpi, 8, lazily({ "smpif90" }, "ring.f90"), "")
compare("Fortran", 1500, 6000, ours("run", 8, lazily({ measure.mpisim, "fc" }, "ring.f90"), ""),
  ring_smpi)
compare("Lua ranks", 1500, 6000,
  ours("run", 8, function() return source_path("ring.lua") end, ""), ring_smpi)

local patterns = lazily({ measure.mpisim, "cc" }, "patterns.c")
local gather_smpi = theirs(measure.smpi, 8, lazily({ "smpicc" }, "patterns.c"), "gather-any")
local function gather(verb, program) return ours(verb, 8, program or patterns, "gather-any") end
for _, library in ipairs({ "mpich", "openmpi" }) do
  compare(library .. " ABI", 2000, 8000,
    gather("run", lazily({ "mpicc." .. library }, "patterns.c")), gather_smpi)
end

section("Options, beside a plain run of SMPI")
for _, case in ipairs({
  { "no option", "" },
  { "director", "--scenario " .. source_path("director.lua") },
  { "flows", "--network flows" },
  { "tcp", "--network tcp" },
  { "schedule", "--seed 1 --save width.schedule" },
  { "JSON, JUnit and SARIF", "--json width.json --junit width.xml --sarif width.sarif" },
  { "HTML", "--html width.html" },
  { "Perfetto", "--perfetto width.trace" },
}) do
  compare(case[1], 2000, 8000, gather("run " .. case[2]), gather_smpi)
end
compare("chart", 2000, 8000, gather("run --trace"))
compare("account", 2000, 8000, gather("run --account"))
compare("replay", 2000, 8000, function(size)
  measure.output(gather("run --seed 1 --save width.schedule")(size))
  return shell.quote(measure.mpisim) .. " replay width.schedule"
end, gather_smpi)

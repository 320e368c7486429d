-- Directors steer a C program that knows nothing of them.
local harness = require("harness")

local arrivals = harness.quote(harness.root .. "/tests/commands/data/arrivals.c")
local exchange = harness.quote(harness.root .. "/tests/commands/data/exchange.c")

local function directed(text, command)
  harness.write("d.lua", text)
  return harness.report((command or ("run -n 4 %s " .. arrivals)):format("--scenario d.lua"))
end

local function prints(text, expected)
  local _, result = directed(text)
  harness.equal(result.stdout, expected)
  harness.equal(result.status, 0)
end

for order in ("123 132 213 231 312 321"):gmatch("%d+") do
  local first, second, third = order:match("(.)(.)(.)")
  prints(("order { to = 0, from = { %s, %s, %s } }"):format(first, second, third), order)
  prints(('delay { from = %s, to = 0, by = "5ms" }\ndelay { from = %s, to = 0, by = "1s" }')
    :format(second, third), order)
end
prints('delay { rank = 1, call = "MPI_Send", by = "1ms" }', "231")
prints('delay { tag = { 11, 12 }, line = "arrivals.c:12", comm = "world", by = 0.5 }', "312")
prints('hold { from = 1, tag = 11, till = { rank = 0, call = "MPI_Recv", nth = 2 } }\n'
  .. 'delay { from = 3, by = "1ms" }', "213")
prints('hold { rank = { 1, 2 }, call = "send", till = { rank = 0, call = "recv", nth = 2 } }',
  "312")
prints('match { rank = 0, nth = 2, from = 3 }', "132")
prints('slow { link = { 0, 1 }, times = 20 }', "231")
prints('slow { link = { 0, 1 }, times = 20 }\nslow { host = "node-1", times = 10 }', "123")
prints('choose { kind = "match", answer = function(c) return c.options[#c.options] end }', "321")
prints('\u{feff}\r\ndelay { from = 1,\r\n by = "5 MS" }', "231")

local report = directed('delay { rank = 2, call = "MPI_Finalize", by = "1s" }')
harness.check(math.abs(report.virtual_time - 1) < 0.001, "the run should take a second")

local result
report, result = directed('kill { rank = 2, call = "MPI_Send" }')
harness.equal(result.status, 1)
harness.equal(#report.findings, 1)
harness.equal(report.findings[1].class .. " of " .. report.findings[1].ranks[1], "crash of 2")

local function status(text, command)
  return select(2, directed(text, command)).status
end

local swap = "run -n 2 %s " .. exchange .. " 8"
harness.equal(status('buffer { never = true }\nexpect { rule = "deadlock" }', swap), 0)
harness.equal(status('expect { class = "type" }', swap), 1)
harness.equal(status('expect { class = "deadlock" }'), 1)
harness.equal(status('expect { verdict = "clean" }'), 0)

-- Polls, waits for any request, collectives, communicators and jobs.
harness.write("mixed.lua", [[
job("child", function(_, parent) parent:send("c", { to = 0 }) parent:disconnect() end)
ranks(3, function(world)
  local copy = world:dup()
  if world.rank > 0 then copy:send(world.rank, { to = 0 }) end
  if world.rank == 0 then
    local requests = { copy:irecv { from = 1 }, copy:irecv { from = 2 } }
    io.write((mpi.waitany(requests)), (mpi.waitany(requests)))
    local child = mpi.self:spawn("child")
    repeat until child:iprobe()
    io.write((child:recv()))
    child:disconnect()
  end
  world:bcast(1, { root = 1 })
  if world.rank == 1 and mpi.now() > 1 then io.write(" late") end
  copy:free()
end)]])
local mixed = "run %s mixed.lua"
for text, expected in pairs {
  ["order { to = 0, from = { 2, 1 } }"] = "21c",
  ['delay { from = 1, comm = "mixed.lua:3", by = "1ms" }'] = "21c",
  ['delay { job = 1, from = 0, by = "2s" }'] = "12c",
  ['delay { job = 1, from = 0, by = "2s" }\nsynchronise { call = "MPI_Bcast" }'] = "12c late",
  ['hold { job = 1, from = 0, till = { call = "MPI_Iprobe", nth = 50 } }'] = "12c",
} do
  result = select(2, directed(text, mixed))
  harness.equal(result.stdout, expected)
  harness.equal(result.status, 0)
end

-- A hold is to blame for the loop of polls that is given up.
local example = require("checker.rules.generator.example")
local polls = harness.read(harness.root .. "/tests/rules/polling-given-up.c")
harness.write("polls.c", example.version(polls, "right").text)
local for_ever = 'hold { from = 1, till = { rank = 0, call = "Recv" } }'
if not harness.sanitized then harness.equal(status(for_ever, "run -n 2 %s polls.c"), 2) end

local explore = "explore -n 4 %s " .. arrivals
harness.equal(directed("", explore).runs, 6)
harness.equal(directed("match { rank = 0, nth = 1, from = 3 }", explore).runs, 2)
harness.equal(directed("match { rank = 0, nth = 2, from = 3 }", explore).runs, 2)
harness.equal(directed('hold { from = 1, till = { call = "MPI_Recv", nth = 3 } }', explore).runs, 2)

harness.write("race.lua", [[
ranks(4, function(world)
  if world.rank > 0 then return world:send(world.rank, { to = 0 }) end
  assert(world:recv() .. world:recv() .. world:recv() ~= "312")
end)]])
harness.equal(harness.mpisim("explore --save race.schedule race.lua").status, 1)
harness.equal(harness.mpisim("replay race.schedule --director written.lua").status, 1)
harness.contains(harness.read("written.lua"), 'expect { rule = "script-failed" }')
harness.equal(harness.report("run --scenario written.lua race.lua").expectation, "met")
for hope, failures in pairs { ['class = "leak"'] = 1, ['verdict = "clean"'] = 0 } do
  harness.write("hope.lua", "expect { " .. hope .. " }")
  harness.mpisim("run --scenario hope.lua --junit hope.xml race.lua")
  harness.contains(harness.read("hope.xml"), ('failures="%d"'):format(failures))
end

for text, words in pairs {
  ['\nhold { from = 1, till = { rank = 0, call = "MPI_Finalize" } }'] =
    "d.lua:2: this hold can never be released",
  ['\nhold { rank = 1, call = "MPI_Send", till = { from = 1 } }'] =
    "d.lua:2: this hold can never be released",
  ["\nmatch { rank = 0, from = 3 }"] = "d.lua:2: this rule asks for the impossible",
  ['\n\ndelay { from = 9, by = "1s" }'] = "d.lua:3: this delay rule never applied",
  ['delay {\n  form = 1,\n  by = "1s" }'] =
    "d.lua:2: delay has no key 'form'; did you mean 'from'?",
  ['delay { from = 1, by = "soon" }'] = "d.lua:1: 'by' must be a time",
  ["delay { from = 1 }"] = "d.lua:1: delay needs 'by'",
  ['expect { class = "deadlok" }'] = "d.lua:1: 'class' must be one of",
  ["\ndealy { from = 1 }"] = "d.lua:2: attempt to call a nil value (global 'dealy')",
  ['\nmodel "mpitch"'] = "d.lua:2: there is no model 'mpitch'",
  ["os.exit(0)"] = "d.lua:1: attempt to index a nil value (global 'os')",
  ['choose { kind = "match", answer = "none" }'] = "d.lua:1: the answer to this choice must be",
  ['choose { kind = "match", answer = function()\n  while true do pcall(type, 1) end\nend }'] =
    "d.lua:2: runaway loop",
  ['local s = "x"\nwhile true do s = s .. s end'] = "d.lua:2: the script uses more than its",
} do
  report, result = directed(text)
  harness.contains(result.stderr, words)
  harness.equal(result.status, 2)
  harness.equal(#report.findings, 0)
end

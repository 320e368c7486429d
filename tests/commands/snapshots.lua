-- Later runs skip a long set-up, and still see all that it has left behind.
local harness = require("harness")
local shell = require("shell")
local equal = harness.equal

local source = harness.root .. "/tests/commands/data/set_up.c"
equal(harness.mpisim({ "cc", source, "-o", "set_up" }).status, 0)
shell.write("letters", "abc")

local function is_whole(arguments)
  local report = harness.report("explore " .. arguments)
  equal(#report.findings, 1)
  equal(report.findings[1].rule, "output-depends-on-schedule")
  equal(report.runs, 6)
  equal(report.outcomes.count, 6)
end

-- Only a program that looks for it can tell, and a run from the start does not bear it out.
harness.contains(harness.mpisim("explore -n 4 ./set_up id").stderr,
  "its schedule did not show it again")

local kinds =
  { "window", "offset", "file", "timer", "wiped", "lock", "pending", "signal", "thread" }
for _, carried in ipairs(harness.sample(kinds, 3)) do
  is_whole("--jobs 1 -n 4 ./set_up " .. carried)
end
is_whole("--jobs 2 -n 4 ./set_up input <letters")
is_whole("--jobs 1 -n 4 env ./set_up nothing")
is_whole("--jobs 1 -n 4 sh -c 'sleep 60 & exec ./set_up lock'")
is_whole("--jobs 1 -n 4 ./set_up mapping")

-- Samples that delay a message of the set-up cannot use the snapshots, and are made again.
local samples = "explore --sample --max-runs 5 --jobs %d -n 4 ./set_up nothing"
local alone = harness.mpisim(samples:format(1))
harness.contains(alone.stderr, "no errors")
equal(harness.mpisim(samples:format(2)).stderr, alone.stderr)

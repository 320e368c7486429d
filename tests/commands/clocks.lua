-- Clocks, process ids and random numbers repeat, and explore judges programs that use time.
local harness = require("harness")
local shell = require("shell")

local function source(name)
  return harness.quote(harness.root .. "/tests/commands/clocks/" .. name)
end

local function output(arguments)
  local result = harness.mpisim(arguments)
  harness.equal(result.status, 0)
  return result.stdout
end

-- Two runs print the same, and with a seed no line is as it was.
local function repeats(program)
  local plain = output("run " .. program)
  harness.equal(output("run " .. program), plain)
  for line in output("run --seed 1 " .. program):gmatch("[^\n]+") do
    harness.lacks("\n" .. plain, "\n" .. line .. "\n")
  end
end

harness.equal(harness.mpisim("c++ " .. source("chance.cpp") .. " -o chance").status, 0)
repeats("-n 2 ./chance")
output("run -n 1 " .. source("machine.c"))
if shell.status("command -v gfortran >/dev/null") == 0 then
  repeats("-n 1 " .. source("chance.f90"))
end
if not os.getenv("SANITIZED") and shell.status("/usr/bin/python3 -c 'import mpi4py'") == 0 then
  repeats("-n 1 /usr/bin/python3 " .. source("chance.py"))
end

-- Side by side, each run has its own file of the same name.
harness.equal(shell.status("mpisim run -n 2 ./chance a b >one & "
  .. "mpisim run -n 2 ./chance b a >two && wait $! && cmp one two"), 0)

harness.equal(harness.mpisim("cc -g " .. source("timing.c") .. " -o timing").status, 0)

local function gaps_of(report)
  local texts = {}
  for _, gap in ipairs(report.gaps) do
    texts[#texts + 1] = gap.what
  end
  return table.concat(texts, "\n")
end

local result = harness.mpisim("explore -n 2 ./timing own-deadline")
harness.equal(result.status, 1)
harness.contains(result.stderr, "clock gains 0.001 s")
harness.contains(result.stderr, "read by MPI_Wtime")
harness.contains(harness.read("timing.schedule"), "gain 1 ")
harness.equal(harness.mpisim("replay timing.schedule").status, 1)

local report
report, result = harness.report("explore -n 2 ./timing one-deadline")
harness.equal(result.status, 0)
harness.equal(report.proved, false)
harness.contains(gaps_of(report), "depend on what a clock shows")

-- Timings differ between schedules, but only the number beside them is an outcome.
report = harness.report("explore -n 3 ./timing timing")
harness.equal(#report.findings, 0)
harness.equal(report.proved, not gaps_of(report):find("randomisation"))
if report.proved then
  result = harness.mpisim("explore -n 3 ./timing timing-and-order")
  harness.contains(result.stderr, "output-depends")
end

harness.equal(output("run -n 3 ./timing tickets"),
  "rank 0 has ticket 0\nrank 1 has ticket 1\nrank 2 has ticket 2\n")
output("run -n 2 ./timing file")
harness.contains(gaps_of(harness.report("run -n 1 ./timing spin")), "a timer rang by real time")

report, result = harness.report("run --system-clocks -n 1 ./timing date")
harness.check(math.abs(tonumber(result.stdout) - os.time()) < 3600, "the date should be real")
harness.contains(gaps_of(report), "--system-clocks")

-- Random addresses are a gap only for a program that shows them.
if harness.read("/proc/sys/kernel/randomize_va_space") ~= "0\n" then
  harness.equal(shell.status("cc " .. source("refuse_personality.c") .. " -o refusing"), 0)
  local shown = shell.run("./refusing mpisim explore -n 3 ./timing timing").stderr
  harness.contains(shown, "randomisation")
  harness.lacks(shown, "output-depends")
  harness.contains(shell.run("./refusing mpisim explore -n 3 ./timing none").stderr, "proved")
end

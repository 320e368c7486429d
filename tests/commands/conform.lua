-- mpisim conform, on mpisim itself, on libraries that are broken on purpose, and on a stub.
local harness = require("harness")
local check, equal, contains = harness.check, harness.equal, harness.contains

local data = harness.root .. "/tests/commands/conform"
local stub = "cc -I" .. harness.quote(data)

---@return table report, table<string, table> tests_by_name, Result result
local function conform(compiler, launcher, rest)
  local report, result = harness.report(("conform --build-in build --mpicc %s --mpiexec %s %s")
    :format(harness.quote(compiler), harness.quote(launcher), rest))
  local tests = {}
  for _, test in ipairs(report.tests or {}) do tests[test.name] = test end
  equal(harness.run("ls -A build").stdout, "")
  return report, tests, result
end

harness.run("mkdir build")

local listed = select(2, harness.mpisim("conform --list").stdout:gsub("\n", ""))
check(listed >= 60, "there are only %d litmus programs", listed)

do -- mpisim passes, and the allowed outcomes are those of an exploration.
  local report, tests, result = conform("mpisim cc", "mpisim run",
    "--repeat 2 two-senders send-races truncation 'connectedness/abort-*' self-callback-order")
  equal(result.status, 0)
  equal(report.verdict, "clean")
  equal(report.runs, 5)
  for _, test in pairs(tests) do equal(test.verdict, "conforms") end
  equal(#tests["ordering/two-senders"].allowed, 6)
  equal(#tests["cancel/send-races"].allowed, 2)
  equal(tests["cancel/send-races"].launches, 2)
  check(not harness.read("conform-results/model.lua"), "a selection wrote a model")
end

do -- Each fault fails the test that is about it, and no other.
  equal(harness.mpisim({ "cc", "-c", data .. "/broken.c" }).status, 0)
  local function caught(fault, name, seen, bystander)
    local report, tests, result = conform("mpisim cc broken.o",
      ("env FAULT=%s mpisim run"):format(fault),
      ("--repeat 1 --junit j.xml --sarif s.json --html p.html %s %s"):format(name, bystander))
    equal(result.status, 1)
    equal(#report.findings, 1)
    equal(report.findings[1].rule, "library-breaks-" .. name:match("^%a+"))
    equal(tests[name].verdict, "violates")
    contains(tests[name].seen[1].outcome, seen)
    equal(tests[bystander].verdict, "conforms")
    return tests[name], report.findings[1]
  end
  caught("skips", "attributes/deleted-at-free", "deleted []", "ordering/same-tag")
  caught("oldest-first", "finalize/self-callback-order", "[abc]", "finalize/self-callback-runs")
  local test, finding = caught("overtakes", "ordering/same-tag", "2 1 4 3", "cancel/test-loop")
  equal(finding.locations[1].rank, 1)
  contains(harness.read("j.xml"), 'name="cancel/test-loop"')
  contains(harness.read("j.xml"), 'failures="1"')
  contains(harness.read("s.json"), "library-breaks-ordering")
  contains(harness.read("p.html"), "library-breaks-ordering")

  local report, _, result = conform("mpisim cc broken.o", "env FAULT=overtakes mpisim run -n",
    "--suppress file=ordering/same-tag.c same-tag")
  equal(result.status, 0)
  equal(report.suppressed, 1)

  -- The program for the bug report stands alone.
  contains(harness.read(test.program), "allowed: rank 0: MPI_Finalize returned | rank 1: received")
  equal(harness.mpisim({ "cc", "broken.o", test.program }).status, 0)
  contains(harness.run("FAULT=overtakes mpisim run -n 2 ./a.out").stdout, "received 2 1 4 3")
end

local function check_none_hangs_on()
  local list = check(harness.read("hung"), "nothing hung")
  for id in list:gmatch("%d+") do
    check(not harness.read(("/proc/%s/stat"):format(id)), "process %s is left", id)
  end
  os.remove("hung")
end

do -- A test that does not link or that hangs costs only itself.
  local report, tests, result = conform(stub, "", "--repeat 1 --timeout 1.5 --save-model stub.lua "
    .. "state-queries version-at-any-time no-parent same-tag")
  equal(result.status, 1)
  equal(report.runs, 4)
  equal(tests["finalize/state-queries"].verdict, "conforms")
  equal(tests["finalize/version-at-any-time"].reason, "needs MPI_Get_version")
  equal(tests["ordering/same-tag"].verdict, "unsupported")
  contains(tests["connectedness/no-parent"].reason, "hangs")
  contains(harness.read("stub.lua"), "process_limit = 1")
  check_none_hangs_on()

  equal(select(3, conform(stub, "", "same-tag")).status, 3)
end

-- Nor does a signal leave anything behind.
for signal, status in pairs({ TERM = 143, KILL = 137 }) do
  local script = ([[mpisim conform --build-in build --mpicc %s --mpiexec '' no-parent &
    until [ -s hung ]; do sleep 0.05; done
    kill -%s $!; wait $!; status=$?
    for try in $(seq 100); do
      [ -z "$(ls -A build; ps -o pid= -p "$(paste -sd, hung)")" ] && break; sleep 0.1
    done
    exit $status]]):format(harness.quote(stub), signal)
  equal(harness.run({ "bash", "-c", script }).status, status)
  equal(harness.run("ls -A build").stdout, "")
  check_none_hangs_on()
end

do -- The habits of a model are measured back, and can be loaded.
  local report = conform("mpisim cc", "mpisim run --model openmpi --ranks={n}",
    "--repeat 1 --save-model measured.lua state-queries")
  local habits = report.habits
  equal(habits.eager_bytes, 4040)
  equal(habits.self_eager_bytes, 968)
  equal(habits.early_exit_bytes.scan, 4040)
  equal(habits.early_exit_bytes.allreduce, 0)
  equal(habits.early_exit_bytes.comm_free, "math.huge")
  equal(habits.early_exit_bytes.comm_disconnect, false)
  equal(habits.tag_ub, (1 << 31) - 1)
  equal(habits.finalized_in_world_callbacks, true)
  harness.write("swap.lua", [[ranks(2, function(world)
    world:send(("x"):rep(4041), { to = 1 - world.rank }); world:recv() end)]])
  contains(harness.mpisim("run --model measured.lua swap.lua").stderr, "error[deadlock]")
end

-- Mistakes. The launcher's words reach no shell.
for _, case in ipairs({
  { "no-such-compiler", "", "no-such-compiler" },
  { "false", "", "does not compile" },
  { stub, "'open", "--mpiexec" },
  { stub, "false; touch shell", "false;" },
  { stub, "false $(touch shell)", "exited with status 1" },
}) do
  local _, _, result = conform(case[1], case[2], "state-queries")
  equal(result.status, 2)
  contains(result.stderr, case[3])
  check(not harness.read("shell"), "a shell ran")
end
contains(harness.mpisim("conform --list nonsense").stderr, "no litmus program fits 'nonsense'")
equal(harness.mpisim("conform --mpicc cc").status, 2)

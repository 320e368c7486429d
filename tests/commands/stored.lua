-- Schedules, suppressions and reports of version 1, as users have stored them, work in every
-- release. The files in stored/1 must never be rewritten.
local harness = require("harness")

harness.run({ "cp", "-r", harness.root .. "/tests/commands/stored/1/.", "." })

---@return table report, Result result
local function expect(status, command)
  local report, result = harness.report(command)
  harness.equal(result.status, status)
  return report, result
end

for name, status in pairs({ plain = 0, ahead = 0, seeded = 0, typed = 0, explored = 1 }) do
  local report, result = expect(status, "replay " .. name .. ".schedule")
  harness.equal(result.stdout, harness.read(name .. ".out"))
  harness.equal(#report.findings, status)
  harness.lacks(result.stderr, "nondeterministic")
  if status == 1 then harness.equal(report.findings[1].rule, "rank-aborted") end
end

harness.equal(expect(1, "replay swap.schedule").findings[1].rule, "deadlock")
expect(1, "run -n 4 swap.c")
expect(0, "run -n 4 --suppressions known.supp swap.c")
harness.equal(expect(0, "merge shard-1.json shard-2.json").runs, 216)

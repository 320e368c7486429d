-- A deadlock that buffering hides is found through every kind of wait, and its schedule hangs.
local harness = require("harness")
local equal, contains = harness.equal, harness.contains

local source = harness.root .. "/tests/commands/data/hidden.c"
equal(harness.mpisim({ "cc", source, "-o", "app" }).status, 0)

local commands = { busy = { "run" }, order = { "explore" }, shared = { "run" } }
if harness.sanitized then commands.atomic, commands.get, commands.unflushed = {}, {}, {} end
for _, case in ipairs(harness.sample({
  "post", "complete", "fence", "atomic", "get", "sync", "ordered", "write_all", "pointer",
  "partition", "poll", "cancel", "busy", "lock", "order", "improbe", "lookup", "size", "unflushed",
  "lock_all", "shared",
}, 4)) do
  local program = (" -n %d ./app %s"):format(case == "busy" and 4 or 2, case)
  for _, command in ipairs(commands[case] or { "run", "explore" }) do
    print(command .. program)
    local report, result = harness.report(command .. program)
    equal(result.status, 1)
    equal(report.findings[1].class, "deadlock")
    contains(result.stderr, "// blamed")
    equal(harness.report({ "replay", report.findings[1].schedule }).findings[1].rule, "deadlock")

    report, result = harness.report(command .. program .. " right")
    equal(result.status, 0)
    equal(#report.findings, 0)
  end
end

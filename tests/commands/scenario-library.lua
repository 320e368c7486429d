-- Every shipped scenario meets its own expectation.
local harness = require("harness")

local count = 0
local listing = harness.run("ls " .. harness.quote(harness.root) .. "/scenarios/*.lua").stdout
for path in listing:gmatch("[^\n]+") do
  local report, result = harness.report({ "run", path })
  harness.equal(report.expectation, "met")
  harness.equal(result.status, 0)
  count = count + 1
end
harness.check(count >= 9, "only %d scenarios were found", count)

-- A misuse of the ranks' interface is explained at the script's line, and at none of the library's.
for call, words in pairs {
  ['world:split("a")'] = "the colour must be a whole number",
  ["mpi.waitall(world:ibarrier())"] = "expected a list of requests",
  ["world:allreduce { a = 1 }"] = "expected a number or a list of numbers",
  ['world:send({ 0.5 }, { to = 0, type = "int" })'] = "bad argument",
} do
  harness.write("misuse.lua", ("ranks(1, function(world)\n%s\nend)"):format(call))
  local finding = harness.report("run misuse.lua").findings[1]
  harness.contains(finding.message, "failed: " .. words)
  harness.equal(finding.locations[1].line, 2)
end

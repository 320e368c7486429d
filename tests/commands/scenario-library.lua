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

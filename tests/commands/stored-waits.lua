-- A schedule of version 1 keeps the waits and times of its day, also when it is saved again.
-- The files in stored/1-waits were written by that release, and must never be rewritten.
local harness = require("harness")

if harness.sanitized then harness.skip("the sanitizer keeps its loops from being recognised") end
harness.run({ "cp", "-r", harness.root .. "/tests/commands/stored/1-waits/.", "." })

for _, name in ipairs({ "flows", "seeded", "strict" }) do
  for _, command in ipairs({ name .. ".schedule --save again.schedule", "again.schedule" }) do
    local _, result = harness.report("replay " .. command)
    harness.equal(result.status, 0)
    harness.equal(result.stdout, harness.read(name .. ".out"))
  end
end

local _, today = harness.report("run -n 4 --network flows --save new.schedule waits.c")
harness.contains(harness.read("new.schedule"), "mpisim schedule 2\n")
assert(today.stdout ~= harness.read("flows.out"))
harness.equal(select(2, harness.report("replay new.schedule")).stdout, today.stdout)

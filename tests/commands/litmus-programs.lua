-- Every litmus program is correct: its exploration finds nothing but what it provokes on purpose.
local example = require("checker.rules.generator.example")
local harness = require("harness")
local shell = require("shell")

local listing = "ls tools/conform/litmus/*/*.c | grep -v /habits/"
for _, path in ipairs(harness.sample(shell.lines(listing, harness.root), 5)) do
  local file = harness.root .. "/" .. path
  local header = example.header(harness.read(file))
  harness.check(header.standard and header.rule, "%s does not say what it tests", path)
  local report, result = harness.report({
    "explore", "--keep-going", "--jobs=1", "--no-watch-memory", "-n", header.ranks, file })
  local faults = {}
  for _, finding in ipairs(report.findings) do
    if finding.severity ~= "note" then faults[#faults + 1] = finding.rule end
  end
  harness.equal(table.concat(faults, " "), header.provokes or "")
  harness.equal(result.status, header.provokes and 1 or 0)
  harness.contains(result.stdout, "litmus ready")
  harness.contains(result.stdout, "litmus line")
end

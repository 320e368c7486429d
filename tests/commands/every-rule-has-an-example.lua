local harness = require("harness")
local shell = require("shell")

local examples = {}
for _, file in ipairs(shell.lines({ "ls", harness.root .. "/tests/rules" })) do
  local rule, extension = file:match("^([^.]*)%.([^.]*)$")
  if rule and extension ~= "expected" then examples[rule] = true end
end

local missing = {}
-- No program can break the rules of library.lua, which are about the MPI library itself,
-- and a gap is no fault.
local rule_files = "ls checker/rules/*.lua | grep -v -e /library.lua -e /gap.lua"
for _, file in ipairs(shell.lines(rule_files, harness.root)) do
  for _, rule in ipairs(dofile(harness.root .. "/" .. file)) do
    if not examples[rule.name] then missing[#missing + 1] = file .. ": " .. rule.name end
  end
end
harness.check(#missing == 0, "tests/rules has no example for:\n%s", table.concat(missing, "\n"))

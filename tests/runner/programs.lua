-- tests/programs/AREA/NAME.c: the header's "expect" is "clean", or the rules or classes to find
-- ("a|b" for either, "a, b" for both). NAME.stdout, if there is one, is the whole output.
local checked = require("checked")
local example = require("checker.rules.generator.example")
local harness = require("harness")

local path = arg[1]
local text = harness.read(path)
local header = example.header(text)
harness.check(header.expect, "the header has no line such as `// expect: clean`")

local report, result = checked.run(header, path)
if header.expect == "clean" then
  checked.expect_clean(report, result)
else
  for wanted in header.expect:gmatch("[^,]+") do
    harness.check(checked.has_finding(report, wanted, example.marked_lines(text)),
      "no finding of %s at a marked line", wanted)
  end
  checked.expect_status(header, report, result)
end

local output = path:gsub("%.[^.]*$", ".stdout")
if harness.read(output) then harness.matches_file(result.stdout, output) end

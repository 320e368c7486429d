-- tests/rules/RULE.c, or RULE.MORE.c: the wrong version breaks the rule, in the words of the
-- .expected file, and the right version is clean.
local checked = require("checked")
local example = require("checker.rules.generator.example")
local harness = require("harness")

local PATIENT_TRIES = 3

local path = arg[1]
local file = path:match("[^/]*$")
local rule = file:match("^[^.]*")
local text = harness.read(path)
local header = example.header(text)
local wrong, right = example.version(text, "wrong"), example.version(text, "right")
harness.check(next(wrong.marked), "no line is marked as wrong or here")

harness.write(file, wrong.text)
local report, result = checked.run(header, file)
-- On a slow or busy machine, a time limit may pass before the program has come to its fault.
for _ = 1, PATIENT_TRIES do
  local seconds = (header.options or ""):match("%-%-max%-time (%S+)")
  if not seconds or checked.has_finding(report, rule, wrong.marked) then break end
  header.options = header.options:gsub("(%-%-max%-time )%S+", "%1" .. seconds * 4)
  report, result = checked.run(header, file)
end
harness.check(checked.has_finding(report, rule, wrong.marked), "no %s at a marked line", rule)
checked.expect_status(header, report, result)
local message = result.stderr:gsub("==%d+==WARNING: AddressSanitizer failed to allocate.-\n", "")

local right_file = "right" .. file:match("%.[^.]*$")
harness.write(right_file, right.text)
header.options = header["right-options"] or header.options
report, result = checked.run(header, right_file)
checked.expect_clean(report, result)
harness.check(not checked.has_finding(report, rule, {}), "the right version breaks the rule too")

harness.matches_file(message, (path:gsub("%.[^.]*$", ".expected")))

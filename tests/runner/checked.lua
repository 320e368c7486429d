-- Running a program as its header says, and looking at the findings.
local example = require("checker.rules.generator.example")
local harness = require("harness")

local checked = {}

---@param header table<string, string> ranks, mode, options and arguments, all optional
---@return table report, Result result
function checked.run(header, path)
  if header.allocator and harness.sanitized then
    harness.skip("the sanitizer has an allocator of its own")
  end
  if header.long and harness.sanitized then harness.skip("it only repeats what other tests do") end
  -- A notice of a silent rank depends on how busy the machine is.
  local command = example.command(header, harness.quote(path))
  return harness.report((command:gsub("^%S+", "%0 --notice-after inf")))
end

--- Whether a finding is of a rule or class that `wanted` ("a|b") names, and points at one of the
--- marked lines, if there are any.
function checked.has_finding(report, wanted, marked)
  for _, finding in ipairs(report.findings) do
    for name in wanted:gmatch("[^|%s]+") do
      if name == finding.rule or name == finding.class then
        if not next(marked) then return true end
        for _, location in ipairs(finding.locations) do
          if marked[location.line] then return true end
        end
      end
    end
  end
  return false
end

function checked.expect_clean(report, result)
  harness.check(report.verdict == "clean" and result.status == 0, "the program should be clean")
end

--- The status that the findings call for, unless the header has a "status".
function checked.expect_status(header, report, result)
  local status = 0
  for _, finding in ipairs(report.findings) do
    if finding.severity == "error" then status = 1 end
  end
  status = tonumber(header.status) or status
  harness.check(result.status == status, "the exit status should be %d", status)
end

return checked

-- `expect`: what a scenario says that its report will hold.
local pairs = require "models.sandbox.ordered"
local schema = require "models.sandbox.schema"
local selector = require "scenarios.lib.director.selector"

local expectation = {}

---@class Finding
---@field rule string
---@field class string
---@field severity string
---@field message string
---@field ranks table<integer, true>
---@field frames { path: string, line: integer }[]

local OUTPUT_SHOWN = 200

local function quote(value)
  return (("%q"):format(value):gsub("\n", "n"))
end

local function named(what, known)
  return schema.kind(("a %s that `mpisim explain` lists"):format(what), function(value)
    return type(value) == "string" and known[value:lower()] and value:lower() or nil
  end)
end

---@param classes table<string, string> the class of every rule
---@return table<string, schema.Kind>
function expectation.fields(classes)
  local seen, names = {}, {}
  for _, class in pairs(classes) do
    seen[class] = true
  end
  for class in pairs(seen) do
    names[#names + 1] = class
  end
  return {
    verdict = schema.one_of { "clean", "findings" },
    class = schema.any_of(schema.one_of(names)),
    rule = schema.any_of(named("rule", classes)),
    severity = schema.any_of(schema.one_of { "error", "warning", "note" }),
    rank = schema.integer(0),
    line = selector.place,
    message = schema.string,
    output = schema.string,
    runs = schema.integer(1),
  }
end

local function frames_of(finding)
  return finding.frames
end

---@param finding Finding
local function fits(wanted, finding)
  for _, key in ipairs { "class", "rule", "severity" } do
    if wanted[key] and not wanted[key](finding[key]) then
      return false
    end
  end
  -- A note is no fault of its class, unless it is asked for.
  return (finding.severity ~= "note" or wanted.rule or wanted.severity)
    and (not wanted.rank or finding.ranks[wanted.rank])
    and (not wanted.message or finding.message:find(wanted.message, 1, true))
    and (not wanted.line or wanted.line(finding, frames_of))
end

local function asks_for_finding(wanted)
  for key in pairs(wanted) do
    if key ~= "verdict" and key ~= "runs" and key ~= "output" then
      return true
    end
  end
  return false
end

---@param wanted table
---@param report { verdict: string, runs: integer, output: string, findings: Finding[] }
---@return string? # what the report has instead, if the expectation is not met
function expectation.check(wanted, report)
  if wanted.verdict and wanted.verdict ~= report.verdict then
    return ("the verdict is '%s'"):format(report.verdict)
  elseif wanted.runs and wanted.runs ~= report.runs then
    return ("the number of runs is %d"):format(report.runs)
  elseif wanted.output and not report.output:find(wanted.output, 1, true) then
    local more = #report.output > OUTPUT_SHOWN and "..." or ""
    return ("the output is %s%s"):format(quote(report.output:sub(1, OUTPUT_SHOWN)), more)
  elseif not asks_for_finding(wanted) then
    return nil
  end
  local found = {}
  for _, finding in ipairs(report.findings) do
    if fits(wanted, finding) then
      return nil
    end
    found[#found + 1] = ("%s (%s)"):format(finding.rule, finding.class)
  end
  return #found == 0 and "nothing was found" or "found only " .. table.concat(found, ", ")
end

---The statement as one line.
---@param given table
---@return string
function expectation.describe(given)
  local parts = {}
  for key, value in pairs(given) do
    local text = type(value) == "table" and '"' .. table.concat(value, '" or "') .. '"'
      or type(value) == "function" and "a function"
      or quote(value)
    parts[#parts + 1] = ("%s = %s"):format(key, text)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

return expectation

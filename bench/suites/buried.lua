-- How long `explore` takes to find each race of bench/buried. A program that is given an argument
-- is its own corrected twin, on which a search of as many runs must find nothing.
local json = require("dkjson")
local measure = require("measure")
local shell = require("shell")

local SECONDS, FEWEST_TWIN_RUNS = 30, 20

---@param options string
---@param ranks string
---@param program string
---@return table report, number seconds
local function explore(options, ranks, program)
  local command = ("%s explore --json buried.json %s -n %s %s")
    :format(shell.quote(measure.mpisim), options, ranks, program)
  local seconds = measure.seconds("sh -c " .. shell.quote(command .. " || true"), 1)
  return json.decode(shell.read(measure.work .. "/buried.json")), seconds
end

local row = measure.table("Buried races",
  { "program", "ranks", "found", "runs", "time", "steps", "twin" })
for _, name in ipairs(shell.lines("ls buried", measure.sources)) do
  if measure.wanted(name) then
    local path = ("%s/buried/%s"):format(measure.sources, name)
    local ranks = shell.read(path):match("ranks: (%d+)")
    local program = (name:match("%.py$") and "/usr/bin/python3 " or "") .. shell.quote(path)
    local report, seconds = explore("--max-time " .. SECONDS, ranks, program)
    local finding = report.verdict == "findings" and report.findings[1]
    local steps = 0
    for _, location in ipairs(finding and finding.locations or {}) do
      steps = steps + (location.role == "step" and 1 or 0)
    end
    local twin =
      explore("--max-runs " .. math.max(report.runs, FEWEST_TWIN_RUNS), ranks, program .. " fixed")
    row(name, ranks, finding and finding.rule or "no", report.runs, measure.time(seconds),
      steps, twin.verdict)
  end
end

-- The random programs of tests/unit/exploration.c, compiled and run with the real library.
-- FIRST_SEED and PROGRAMS in the environment pick others.
local harness = require("harness")

local generator = harness.quote(harness.build .. "/tests/unit/exploration")
local first = tonumber(os.getenv("FIRST_SEED")) or 1
local count = tonumber(os.getenv("PROGRAMS")) or 8

---@param source string
---@param bound "least"|"most"
---@return string? verdict, number? outcomes
local function expected(source, bound)
  local verdict, outcomes = source:match("At " .. bound .. ": (%a+), with (%d+) outcomes")
  return verdict, tonumber(outcomes)
end

local checked, differences = 0, {}
for seed = first, first + count - 1 do
  local source = harness.run(generator .. " " .. seed).stdout
  local least, fewest = expected(source, "least")
  local most, outcomes = expected(source, "most")
  if least and least == most and outcomes <= 200 then
    harness.write("random.c", source)
    local report, result = harness.report("explore --jobs 1 -n " .. source:match("ranks: (%d)")
      .. " random.c")
    local found = report.outcomes and report.outcomes.count or 1
    if result.status ~= (most == "correct" and 0 or 1)
      or (most == "correct" and (found < fewest or found > outcomes)) then
      table.insert(differences, ("seed %d is %s, with %d to %d outcomes; found %d, with status %d")
        :format(seed, most, fewest, outcomes, found, result.status))
    end
    checked = checked + 1
  end
end
print(("%d of %d programs were checked"):format(checked, count))
harness.check(checked > count / 2 and #differences == 0, "%s", table.concat(differences, "\n"))

-- The kind of value that is a time, such as "5ms" or a number of seconds. It reads as nanoseconds.
local schema = require "models.sandbox.schema"

local NANOSECONDS = { ns = 1, us = 1e3, ["µs"] = 1e3, ms = 1e6, s = 1e9, min = 60e9, h = 3600e9 }
local LONGEST = 24 * NANOSECONDS.h

return schema.kind('a time of up to a day, such as "5ms" (ns, us, ms, s, min, h)', function(value)
  local amount, unit = value, "s"
  if type(value) == "string" then
    amount, unit = value:lower():match "^%s*([%d.e+-]+)%s*(%S+)%s*$"
  end
  local time = tonumber(amount) and NANOSECONDS[unit] and tonumber(amount) * NANOSECONDS[unit]
  return time and time >= 0 and time <= LONGEST and math.floor(time + 0.5) or nil
end)

-- MPI's C functions and constants by name, without "MPI_".
local binding = require "mpisim.binding"
local process = require "mpisim.process"

local native = setmetatable({}, {
  __index = function(self, name)
    self[name] = binding[name] or binding.find("MPI_" .. name)
    return self[name]
  end,
})

---The finding has the script's line, and a line of this library would mean nothing to its author.
local function report(problem)
  local text = tostring(problem):gsub("^script:%d+: ", ""):gsub("^[^\n]-/lib/[%w/]+%.lua:%d+: ", "")
  process.fail(text)
end

---Calls a function of the script. An error in it ends the rank, with a finding at its line.
---@param body function
function native.protect(body, ...)
  return select(2, xpcall(body, report, ...))
end

return native

-- MPI's C functions and constants by name, without "MPI_", and cells for their results.
local binding = require "mpisim.binding"
local process = require "mpisim.process"

local native = setmetatable({}, {
  __index = function(self, name)
    self[name] = binding[name] or binding.find("MPI_" .. name)
    return self[name]
  end,
})

---Memory that holds values, as string.pack lays them out.
---@param format string
---@return userdata
function native.cell(format, ...)
  local bytes = format:pack(...)
  return binding.buffer(#bytes, bytes)
end

---@param format string
---@param memory userdata|integer
function native.unpack(format, memory)
  return format:unpack(binding.read(memory, format:packsize()))
end

---Calls a function whose last parameter is its result: "i" for an int, "j" for a handle.
---@param format "i"|"j"
---@param name string
---@return integer
function native.result(format, name, ...)
  local arguments = { ... }
  local cell = native.cell(format, 0)
  arguments[#arguments + 1] = cell
  native[name](table.unpack(arguments))
  return (native.unpack(format, cell))
end

local function report(problem)
  process.fail((tostring(problem):gsub("^script:%d+: ", "")))
end

---Calls a function of the script. An error in it ends the rank, with a finding at its line.
---@param body function
function native.protect(body, ...)
  return select(2, xpcall(body, report, ...))
end

return native

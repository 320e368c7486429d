-- Communicators: making, connecting and freeing them.
local C = require "scenarios.lib.rank.native"
local to_int = require("scenarios.lib.rank.options").to_int

local comms = {}

local methods = {}
comms.methods = methods
for _, module in ipairs { "messages", "collectives", "window" } do
  for name, method in pairs(require("scenarios.lib.rank." .. module)) do
    methods[name] = method
  end
end

---Asked of MPI on first use, so that a freed communicator is caught at the line that uses it.
local properties = {}

function properties.rank(handle)
  return C.Comm_rank(handle, C.OUT_INT)
end

function properties.size(handle)
  return C.Comm_size(handle, C.OUT_INT)
end

function properties.remote_size(handle)
  return C.Comm_test_inter(handle, C.OUT_INT) ~= 0 and C.Comm_remote_size(handle, C.OUT_INT)
end

local Comm = {}

function Comm:__index(key)
  if properties[key] then
    self[key] = properties[key](self.handle)
    return self[key]
  end
  return methods[key]
end

function Comm.__eq(a, b)
  return a.handle == b.handle
end

---@param handle integer
---@return mpisim.Comm?
function comms.wrap(handle)
  return handle ~= C.COMM_NULL and setmetatable({ handle = handle }, Comm) or nil
end

function methods:dup()
  return comms.wrap(C.Comm_dup(self.handle, C.OUT_HANDLE))
end

function methods:split(colour, key)
  colour, key = to_int(colour or C.UNDEFINED, "colour"), to_int(key or 0, "key")
  return comms.wrap(C.Comm_split(self.handle, colour, key, C.OUT_HANDLE))
end

function methods:merge(high)
  return comms.wrap(C.Intercomm_merge(self.handle, high and 1 or 0, C.OUT_HANDLE))
end

function methods:free()
  C.Comm_free(C.BY_ADDRESS, self.handle)
end

function methods:disconnect()
  C.Comm_disconnect(C.BY_ADDRESS, self.handle)
end

function methods:set_name(name)
  C.Comm_set_name(self.handle, tostring(name))
end

function methods:abort(code)
  C.Abort(self.handle, to_int(code or 1, "code"))
end

---Returns the command that runs a job of the scenario. scenarios/lib/rank.lua sets it.
---@type fun(job: string, arguments: string[]): string[]
comms.command_of = nil

function methods:spawn(job, count, ...)
  local command, addresses = comms.command_of(job, { ... }), {}
  for position = 2, #command do
    addresses[position - 1] = ("j"):pack(C.address(command[position]))
  end
  local argv = table.concat(addresses) .. ("j"):pack(0)
  local root, info, codes = 0, C.INFO_NULL, C.ERRCODES_IGNORE
  count = to_int(count or 1, "count")
  return comms.wrap(
    C.Comm_spawn(command[1], argv, count, info, root, self.handle, C.OUT_HANDLE, codes)
  )
end

return comms

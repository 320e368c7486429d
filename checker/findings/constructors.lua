-- Writes, for symptoms.c, the functions that give out a handle which must not be null when used.
local api = require("api")
local list = require("list")

local function gives_handle(parameter)
  local handle = parameter.kind.handle
  return parameter.direction == "out" and handle and handle ~= "Request"
end

local rows = {}
for _, fn in ipairs(api.functions) do
  if fn.name == fn.title and list.find(fn.parameters, gives_handle) then
    rows[#rows + 1] = ('"MPI_%s",'):format(fn.name)
  end
end
return { ["constructors.h"] = rows }

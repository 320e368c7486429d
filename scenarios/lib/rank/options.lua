-- The table of named arguments that a method takes.
local schema = require "models.sandbox.schema"

local options = {}

---Any int: whether it is a valid rank or tag is for MPI's own rules to say.
options.int = schema.integer(-0x80000000)
options.size = schema.integer(0, 1 << 30)

---Checks an argument that goes to MPI as an int.
---@param value any
---@param name string
---@return integer
function options.to_int(value, name)
  return options.int.read(value) or error(("the %s must be a whole number"):format(name), 0)
end

local NONE = {}

---@param method string
---@param fields table<string, schema.Kind>
---@param needed? string
---@return fun(given?: table): table
function options.reader(method, fields, needed)
  local what = ("the options of %s"):format(method)
  return function(given)
    local read = schema.read(given or NONE, fields, what)
    if needed and read[needed] == nil then
      error(("%s needs '%s' among its options"):format(method, needed), 0)
    end
    return read
  end
end

return options

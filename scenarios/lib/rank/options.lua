-- The table of named arguments that a method takes.
local schema = require "models.lib.schema"

local options = {}

---Any int: whether it is a valid rank or tag is for MPI's own rules to say.
options.int = schema.integer(-0x80000000)
options.size = schema.integer(0, 1 << 30)

local NONE = {}

---Nearly all calls are right, so their options are read in any order, and without a thought for
---which mistake to name.
---@return table? # nil at any mistake
local function read_quickly(given, fields)
  local read = {}
  for key, value in next, given do
    local kind = fields[key]
    value = kind and kind.read(value)
    if value == nil then
      return nil
    end
    read[key] = value
  end
  return read
end

---@param method string
---@param fields table<string, schema.Kind>
---@param needed? string
---@return fun(given?: table): table
function options.reader(method, fields, needed)
  local what = ("the options of %s"):format(method)
  return function(given)
    given = given or NONE
    local read = type(given) == "table" and read_quickly(given, fields)
      or schema.read(given, fields, what)
    if needed and read[needed] == nil then
      error(("%s needs '%s' among its options"):format(method, needed), 0)
    end
    return read
  end
end

return options

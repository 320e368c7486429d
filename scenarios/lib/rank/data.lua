-- Lua values as message data.
-- A string travels as its own bytes, so that its length is the size of the message. Any other
-- value is encoded behind a marker. With a `type`, numbers travel as a C array would.
local C = require "scenarios.lib.rank.native"
local pairs = require "models.sandbox.ordered"
local schema = require "models.sandbox.schema"

local data = {}

local pack, unpack, math_type, type = string.pack, string.unpack, math.type, type

local MARKER = "\xff"
local DEPTH_LIMIT = 100

---@class Element
---@field datatype integer
---@field format string for string.pack

---@type table<string, Element>
local elements = {
  char = { datatype = C.CHAR, format = "b" },
  int = { datatype = C.INT, format = "i" },
  long = { datatype = C.INT64_T, format = "i8" },
  float = { datatype = C.FLOAT, format = "f" },
  double = { datatype = C.DOUBLE, format = "d" },
}
data.double = elements.double

data.type = schema.kind('"char", "int", "long", "float" or "double"', function(name)
  return type(name) == "string" and elements[name:lower()] or nil
end)

---@return string
local function write(value, depth)
  local kind = math_type(value) or type(value)
  if kind == "integer" then
    return pack("c1j", "i", value)
  elseif kind == "float" then
    return pack("c1n", "d", value)
  elseif kind == "string" then
    return pack("c1s4", "s", value)
  elseif kind == "nil" or kind == "boolean" then
    return value == nil and "n" or value and "t" or "f"
  elseif kind ~= "table" then
    error(("a %s cannot be sent"):format(kind), 0)
  elseif depth == DEPTH_LIMIT then
    error(("a table that holds itself, or is nested %d deep, cannot be sent"):format(depth), 0)
  end
  local fields = {}
  for key, field in pairs(value) do
    fields[#fields + 1] = write(key, depth + 1) .. write(field, depth + 1)
  end
  return "{" .. table.concat(fields) .. write(nil)
end

local formats = { i = "j", d = "n", s = "s4" }
local constants = { t = true, f = false }

---@return any value, integer next
local function read(bytes, at)
  local kind = bytes:sub(at, at)
  if formats[kind] then
    return unpack(formats[kind], bytes, at + 1)
  elseif kind ~= "{" then
    return constants[kind], at + 1
  end
  local result = {}
  local key, after = read(bytes, at + 1)
  while key ~= nil do
    result[key], after = read(bytes, after)
    key, after = read(bytes, after)
  end
  return result, after
end

---@return string
function data.encode(value)
  if type(value) == "string" and value:sub(1, 1) ~= MARKER then
    return value
  end
  return MARKER .. write(value, 0)
end

---@param bytes string
function data.decode(bytes)
  if bytes:sub(1, 1) ~= MARKER then
    return bytes
  end
  return (read(bytes, 2))
end

---The value in exactly `size` bytes, since the ranks of a collective must agree on its size.
---@param size integer
---@return string
function data.to_slot(value, size)
  local bytes = write(value, 0)
  if #bytes > size then
    error(("the value takes %d bytes, more than %d: give a `size`"):format(#bytes, size), 0)
  end
  return bytes .. ("\0"):rep(size - #bytes)
end

---@param bytes string
---@param size integer
---@return any[]
function data.from_slots(bytes, size)
  local values = {}
  for position = 1, #bytes // size do
    values[position] = read(bytes, (position - 1) * size + 1)
  end
  return values
end

---@param numbers any a number, or a list of them
---@param element Element
---@return string bytes, integer count
function data.to_array(numbers, element)
  if type(numbers) ~= "table" or #numbers == 0 and next(numbers) ~= nil then
    numbers = { numbers or false }
  end
  local parts = {}
  for position, number in ipairs(numbers) do
    if type(number) ~= "number" then
      error("expected a number or a list of numbers", 0)
    end
    parts[position] = element.format:pack(number)
  end
  return table.concat(parts), #parts
end

---@param bytes string
---@param element Element
---@return number[]
function data.from_array(bytes, element)
  local numbers, size = {}, element.format:packsize()
  for position = 1, #bytes // size do
    numbers[position] = element.format:unpack(bytes, (position - 1) * size + 1)
  end
  return numbers
end

return data

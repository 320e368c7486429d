-- Checks the tables that users write, and converts their values.
local pairs = require "models.sandbox.ordered"
local script = require "models.sandbox.script"

local schema = {}

local type, tointeger = type, math.tointeger

---@class schema.Kind
---@field wanted string what a value must be, in words
---@field read fun(value: any, line?: integer): any the converted value, or nil for a wrong one

---@param wanted string
---@param read fun(value: any, line: integer): any
---@return schema.Kind
function schema.kind(wanted, read)
  return { wanted = wanted, read = read }
end

local function of_type(name, wanted)
  return schema.kind(wanted, function(value)
    if type(value) == name then
      return value
    end
  end)
end

schema.boolean = of_type("boolean", "true or false")
schema.string = of_type("string", "a string")
schema.callback = of_type("function", "a function")

---@param least integer
---@param most? integer
---@return schema.Kind
function schema.integer(least, most)
  most = most or 0x7fffffff
  return schema.kind(("a whole number from %d to %d"):format(least, most), function(value)
    value = type(value) == "number" and tointeger(value)
    return value and value >= least and value <= most and value or nil
  end)
end

---One of some words, in any letter case.
---@param words string[]
---@return schema.Kind
function schema.one_of(words)
  return schema.kind('one of "' .. table.concat(words, '", "') .. '"', function(value)
    for _, word in ipairs(words) do
      if type(value) == "string" and value:lower() == word then
        return word
      end
    end
  end)
end

---A value, a list of alternatives, or a function of the event's value. It reads as a test.
---@param kind schema.Kind
---@return schema.Kind
function schema.any_of(kind)
  local function test_for(values, line)
    local allowed = {}
    for _, value in pairs(values) do
      value = kind.read(value, line)
      if value == nil then
        return nil
      end
      allowed[value] = true
    end
    return function(value)
      return allowed[value]
    end
  end

  local known = {} -- a long scenario gives the same few values again and again
  return schema.kind(kind.wanted .. ", a list of those, or a function", function(given, line)
    if type(given) == "function" then
      return given
    elseif type(given) == "table" then
      return test_for(given, line)
    end
    local test = known[given] or test_for({ given }, line)
    if test then
      known[given] = test
    end
    return test
  end)
end

---The number of letters to add, drop, change or swap to turn one word into the other.
local function distance(a, b)
  local above, two_above = setmetatable({}, { __index = function(_, j) return j end }), {}
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
      row[j] = math.min(change, above[j] + 1, row[j - 1] + 1)
      if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
        row[j] = math.min(row[j], two_above[j - 2] + 1)
      end
    end
    above, two_above = row, above
  end
  return above[#b]
end

---Advice for a name that is not among the keys of `known`.
---@param name any
---@param known table<string, any>
---@return string
function schema.suggest(name, known)
  local names, nearest, least = {}, nil, 3
  for key in pairs(known) do
    names[#names + 1] = key
    local apart = distance(tostring(name):sub(1, 64):lower(), key:lower())
    if apart < least then
      nearest, least = key, apart
    end
  end
  return nearest and ("did you mean '%s'?"):format(nearest)
    or "there are " .. table.concat(names, ", ")
end

---Nearly all tables are flat and right, and then the order of their keys does not matter.
---@return table? # nil for any other
local function read_unordered(given, fields)
  local result = {}
  for key, value in next, given do
    local kind = fields[key]
    value = kind and type(value) ~= "table" and kind.read(value)
    if not value then
      return nil
    end
    result[key] = value
  end
  return result
end

---Returns a copy of `given` with its values converted, or stops at its first mistake.
---@param given any
---@param fields table<string, schema.Kind>
---@param what string names the table in errors
---@param line? integer where the table begins, if not on the line that the script has reached
---@return table
function schema.read(given, fields, what, line)
  if type(given) ~= "table" then
    script.fail(line or script.line(), "%s must be a table, not %s", what, type(given))
  end
  local flat = not getmetatable(given) and read_unordered(given, fields)
  if flat then
    return flat
  end
  local result = {}
  for key, value in pairs(given) do
    local kind = fields[key]
    if not kind then
      local advice = schema.suggest(key, fields)
      script.fail(script.line_of(key, line), "%s has no key '%s'; %s", what, key, advice)
    end
    result[key] = kind.read(value, line)
    if result[key] == nil then
      script.fail(script.line_of(key, line), "'%s' must be %s", key, kind.wanted)
    end
  end
  return result
end

---@param what string
---@param fields table<string, schema.Kind>
---@return schema.Kind
function schema.record(what, fields)
  return schema.kind("a table", function(value, line)
    return type(value) == "table" and schema.read(value, fields, what, line) or nil
  end)
end

return schema

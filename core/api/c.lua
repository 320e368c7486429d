-- How the table's functions are spelt in C.
local api = require("api")
local list = require("list")

local c = { BANNER = "/* Generated from mpisim's API table. */" }

--- Joins a type and a name.
function c.declare(type, name)
  return type .. (type:find("%*$") and "" or " ") .. name
end

---@param parameter Parameter
---@return boolean
function c.by_address(parameter)
  return parameter.direction ~= "in" or parameter.kind.pointer or parameter.length ~= nil
end

---@param parameter Parameter
---@param large? boolean
---@param value_type? string in place of the kind's own
function c.type(parameter, large, value_type)
  local kind = parameter.kind
  value_type = value_type or large and kind.wide or kind.c
  if kind.untyped or not c.by_address(parameter) then return value_type end
  local const = parameter.direction == "in" and not kind.never_const
  return (const and "const " or "") .. c.declare(value_type, "*")
end

---@param parameter Parameter
function c.parameter(parameter, large)
  if parameter.kind.name == "range" then return ("int %s[][3]"):format(parameter.name) end
  return c.declare(c.type(parameter, large), parameter.name)
end

--- The text between the parentheses of a prototype.
---@param fn Function|Callback
function c.parameters(fn, large)
  local text = list.join(fn.parameters, ", ", function(each) return c.parameter(each, large) end)
  return (text == "" and "void" or text) .. (fn.variadic and ", ..." or "")
end

---@param fn Function
function c.result(fn)
  return fn.returns and api.kinds[fn.returns].c or "int"
end

---@param fn Function
---@param prefix string MPI_ or PMPI_
function c.prototype(fn, prefix)
  return ("%s %s%s(%s)"):format(c.result(fn), prefix, fn.name, c.parameters(fn, fn.large))
end

--- Of the function that libmpisim exports.
---@param fn Function
function c.entry_prototype(fn)
  local parameters = list.map(fn.parameters, function(each) return c.parameter(each, fn.large) end)
  table.insert(parameters, 1, "const void *caller")
  return ("%s mpisim_%s(%s)"):format(c.result(fn), fn.name, table.concat(parameters, ", "))
end

--- A call of that function from one that the program called.
---@param fn Function
---@param arguments string[]
function c.entry_call(fn, arguments)
  local all = list.append({ "__builtin_return_address(0)" }, arguments)
  return ("mpisim_%s(%s)"):format(fn.name, table.concat(all, ", "))
end

--- The constant of core/rank/call/object_kind.h.
---@param kind Kind
function c.object_kind(kind)
  return "OBJECT_" .. kind.object:upper()
end

--- The constant of core/abi/fortran/frame.h.
---@param parameter Parameter
function c.travel(parameter)
  return "TRAVEL_" .. (parameter.direction == "inout" and "BOTH" or parameter.direction:upper())
end

return c

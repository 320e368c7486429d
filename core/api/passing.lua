-- How an entry point checks each argument and hands it to the impl_ function.
local c = require("c")
local kinds = require("kinds")
local list = require("list")

---@class Passing
---@field declaration? string the parameter of the impl_ function; nil if it gets none
---@field argument? string
---@field variable? string the declaration of a variable that the entry point needs for it
---@field check? string an expression that gives an error code
---@field after? string a statement for when the call has succeeded
---@field early? boolean other checks read what this one resolves
---@field second? boolean follows the early checks, and precedes those that depend on it

local passing = {}

--- Results that programs put into an int by mistake.
local WIDE_TYPES = { MPI_Aint = true, MPI_Offset = true, MPI_Count = true }

local function is_scalar_input(parameter, kind)
  return parameter and parameter.kind.name == kind and not c.by_address(parameter)
    and not parameter.unchecked
end

local function quoted(parameter)
  return '"' .. parameter.name .. '"'
end

---@param fn Function
---@return Parameter? the one whose error handler hears of the call's errors
local function owner_of(fn)
  return list.find(fn.parameters, function(parameter)
    return parameter.kind.owner and parameter.direction ~= "out" and not parameter.unchecked
  end)
end

---@param fn Function
---@return Kind? the kind of object that a generic function is called for
local function generic_kind(fn)
  return fn.impl.generic and list.find(list.sorted_values(kinds), function(kind)
    return kind.handle == fn.impl.name:match("^%a+")
  end) or nil
end

---@return Passing
local function pass_buffer(buffer, count, datatype)
  local name = buffer.name .. "_buffer"
  local check = ("check_buffer(&%s, %s, %s, %s, %s, %s)")
    :format(name, buffer.name, count.name, datatype.name, quoted(count), quoted(datatype))
  if buffer.unless_no_op then
    check = ("op == MPI_NO_OP ? check_ignored_buffer(&%s) : %s"):format(name, check)
  end
  return { declaration = "struct buffer " .. buffer.name, argument = name,
    variable = "struct buffer " .. name .. " = {0}", check = check }
end

---@return Passing
local function pass_object(parameter, is_owner)
  local name, type = parameter.name .. "_object", "struct " .. parameter.kind.object .. " *"
  local resolve = is_owner and "check_owner" or "object_resolve"
  local check = ("%s(%s, %s, %s, &%s)")
    :format(resolve, parameter.name, c.object_kind(parameter.kind), quoted(parameter), name)
  if parameter.committed then
    check = ("check_committed(%s, %s, &%s)"):format(parameter.name, quoted(parameter), name)
  elseif parameter.optional or parameter.kind.optional then
    check = ("%s == MPI_%s_NULL ? MPI_SUCCESS : %s")
      :format(parameter.name, parameter.kind.object:upper(), check)
  end
  return { declaration = type .. parameter.name, argument = name, check = check, early = is_owner,
    variable = type .. name .. " = NULL" }
end

local function has_parameter(fn, name)
  return list.find(fn.parameters, function(parameter) return parameter.name == name end) ~= nil
end

--- The length of such an array is only a limit: the call may well use less of it.
local function is_partly_used(parameter)
  return parameter.length:find("^max") or parameter.length == "incount"
    and parameter.direction == "out"
end

---@return string?
local function status_check(parameter)
  if parameter.length and is_partly_used(parameter) then return nil end
  return ("check_room(%s, %s, sizeof(MPI_Status), %s)")
    :format(parameter.name, parameter.length or 1, quoted(parameter))
end

---@return string?
local function pointer_check(fn, parameter)
  local kind, name, length = parameter.kind, parameter.name, parameter.length
  if kind.name == "status" and parameter.direction == "out" then return status_check(parameter) end
  if parameter.optional or kind.optional then return nil end
  if kind.untyped then
    return ("check_whole_array(%s, 1, sizeof(void *), %s)"):format(name, quoted(parameter))
  elseif not length and parameter.direction == "out"
    and WIDE_TYPES[fn.large and kind.wide or kind.c] then
    return ("check_whole_array(%s, 1, sizeof *%s, %s)"):format(name, name, quoted(parameter))
  elseif not length or kind.name == "string" then
    return ("check_pointer(%s, %s)"):format(name, quoted(parameter))
  elseif not has_parameter(fn, length) then
    return nil
  elseif is_partly_used(parameter) then
    return ("check_array(%s, %s, %s)"):format(name, length, quoted(parameter))
  end
  return ("check_whole_array(%s, %s, sizeof *%s, %s)"):format(name, length, name, quoted(parameter))
end

---@return string?
local function plain_check(fn, parameter)
  local kind = parameter.kind
  if parameter.unchecked then return nil end
  if parameter == owner_of(fn) then
    return ("check_owner_address(%s, %s, %s)")
      :format(parameter.name, c.object_kind(parameter.kind), quoted(parameter))
  elseif c.by_address(parameter) then
    return pointer_check(fn, parameter)
  elseif kind.callback and not kind.optional then
    return ("check_function((any_function *)%s, %s)"):format(parameter.name, quoted(parameter))
  end
  local blanks = { ["$"] = parameter.name, ["@"] = quoted(parameter) }
  return kind.check and kind.check:gsub("[$@]", blanks)
end

--- A parameter whose type differs between the functions that share an impl_ function.
---@return Passing
local function pass_widened(fn, parameter)
  local name, kind = parameter.name, parameter.kind
  local narrow = (fn.large and kind.wide or kind.c) == "int"
  if kind.callback then
    return { declaration = "any_function *" .. name, argument = "(any_function *)" .. name }
  elseif parameter.length then
    return { declaration = "struct numbers " .. name,
      argument = ("(struct numbers){%s, %s}"):format(name, not narrow) }
  elseif parameter.direction == "in" then
    return { declaration = "MPI_Count " .. name, argument = name }
  elseif not narrow then
    return { declaration = "MPI_Count *" .. name, argument = name }
  end
  local start = parameter.direction == "inout" and ("%s ? *%s : 0"):format(name, name) or "0"
  return { declaration = "MPI_Count *" .. name, argument = ("&%s_wide"):format(name),
    variable = ("MPI_Count %s_wide = %s"):format(name, start),
    after = ("*%s = narrow_count(%s_wide)"):format(name, name) }
end

---@param fn Function
---@param parameter Parameter
---@return Passing
local function pass_one(fn, parameter)
  if parameter.large_only and not fn.large then
    local unused = parameter.direction == "in" and "0" or "&(MPI_Count){0}"
    return { argument = unused }
  elseif parameter.kind.object and not c.by_address(parameter) and not parameter.unchecked then
    local result = pass_object(parameter, parameter == owner_of(fn))
    if parameter.kind == generic_kind(fn) then
      result.declaration = "struct object *object"
      result.argument = "(struct object *)" .. result.argument
    end
    return result
  end
  local varies = parameter.kind.wide or parameter.kind.callback and fn.impl.generic
  local result = varies and pass_widened(fn, parameter)
    or { declaration = c.parameter(parameter), argument = parameter.name }
  if fn.impl.any_layout then
    result.declaration = c.declare(c.type(parameter, false, "void"), parameter.name)
  end
  result.check, result.second = plain_check(fn, parameter), parameter.kind.name == "root"
  return result
end

---@return Passing
local function pass_form(fn)
  local fields = "FORM_" .. fn.form:upper()
  if fn.form ~= "blocking" then
    fields = fields .. ", .request = request"
  elseif has_parameter(fn, "status") then
    fields = fields .. ", .status = status"
  end
  return { declaration = "struct form form", argument = ("(struct form){%s}"):format(fields) }
end

---@param fn Function
---@return Passing[]
function passing.of(fn)
  local parameters, results, index = fn.impl_parameters or fn.parameters, {}, 1
  if fn.refuses then
    return { { declaration = "int error", argument = "MPI_T_ERR_" .. fn.refuses } }
  elseif fn.impl.generic then
    results[1] = { declaration = "enum object_kind kind",
      argument = c.object_kind(assert(generic_kind(fn))) }
  end
  while parameters[index] do
    local parameter, count, datatype = table.unpack(parameters, index, index + 2)
    local triple = parameter.kind.name == "buffer" and is_scalar_input(count, "count")
      and is_scalar_input(datatype, "datatype")
    local result = triple and pass_buffer(parameter, count, datatype) or pass_one(fn, parameter)
    if parameter.of_form then result.declaration, result.argument = nil, nil end
    if parameter.at and result.check then
      result.check = ("%s_object->rank != %s ? MPI_SUCCESS : %s")
        :format(owner_of(fn).name, parameter.at, result.check)
    end
    results[#results + 1] = result
    index = index + (triple and 3 or 1)
  end
  results[#results + 1] = fn.form and pass_form(fn)
  return results
end

---@param fn Function
function passing.impl_name(fn)
  if fn.refuses then return "impl_t_refuse" end
  local name = fn.impl.generic and fn.impl.name:gsub("^%a+", "object") or fn.impl.name
  return "impl_" .. name:lower()
end

---@param row Function
function passing.impl_prototype(row)
  local declarations = list.join(passing.of(list.merge(row, { large = true })), ", ",
    function(each) return each.declaration end)
  -- The rows of a generic function do not agree on the names of its parameters.
  if row.generic then declarations = declarations:gsub(" ?[%w_]+%f[,\0]", "") end
  return ("%s %s(%s)")
    :format(c.result(row), passing.impl_name(row), declarations == "" and "void" or declarations)
end

return passing

-- Writes the C functions of the vendors' ABIs, with those of core/abi/vendor/arguments.h. One text
-- serves all vendors, since a handle fills one register or stack slot whatever its type.
local api = require("api")
local c = require("c")
local list = require("list")

local function find_kind(fn, name)
  return list.find(fn.parameters, function(each) return each.kind.name == name end)
end

---@return Parameter[]
local function callbacks_of(fn)
  return list.filter(fn.parameters, function(each)
    return each.kind.callback and each.kind.callback.purpose ~= "tool"
  end)
end

local function shape_of(fn)
  return ("mpisim_comm_shape(vendor_handle_in(OBJECT_COMM, %s))"):format(find_kind(fn, "comm").name)
end

local function length_of(fn, parameter)
  local length = parameter.length or "1"
  if length:find("^#") then return shape_of(fn) .. "." .. length:sub(2) end
  local named = list.find(fn.parameters, function(each) return each.name == length end)
  return named and c.by_address(named) and ("(%s ? *%s : 0)"):format(length, length) or length
end

local function pass_status(fn, parameter)
  return ("pass_statuses(&frame, (void *)$, %s, %s)")
    :format(length_of(fn, parameter), c.travel(parameter))
end

local function pass_state(fn)
  local callbacks = callbacks_of(fn)
  local first = callbacks[1] and callbacks[1].kind.callback
  if not (first and first.relayed) then return "$" end
  return ("c_closure_to_%s(%s, $)"):format(first.purpose,
    list.join(callbacks, ", ", function(each) return "(any_function *)" .. each.name end))
end

-- By kind: a template in which $ is the argument, or a function that returns one.
local BY_KIND = {
  buffer = "pass_buffer($)",
  memory = "pass_buffer($)",
  view_start = "dialect_view_start($)",
  darg = "$",
  state = pass_state,
  status = pass_status,
  f_status = function(...) return "(void *)" .. pass_status(...) end,
  f08_status = pass_status,
  weight = "pass_weights($)",
  pvar_handle = function(_, parameter)
    return parameter.direction == "in" and "pass_pvar_handle($)" or "$"
  end,
  string = function(_, parameter)
    local limit = (parameter.length or ""):match("^MPI_(MAX_.*)")
    if not limit then return "$" end
    return ("pass_text(&frame, $, MPI_%s, vendor_limits.%s)"):format(limit, limit:lower())
  end,
}

local function pass_callback(fn, parameter)
  local kind = parameter.kind
  if kind.callback.relayed then
    return ("$ ? c_relay_$%s : NULL"):format(fn.large and kind.wide and "_c" or "")
  end
  if kind.callback.purpose ~= "delete" then return "$" end
  return "vendor_deletes_nothing((any_function *)$) ? NULL : $"
end

local function pass_handle(fn, parameter)
  local kind = c.object_kind(parameter.kind)
  if not c.by_address(parameter) then return ("vendor_handle_in(%s, $)"):format(kind) end
  local text = ("pass_handles(&frame, (void *)$, %s, %s, %s)")
    :format(length_of(fn, parameter), kind, c.travel(parameter))
  local of_sending = fn.collective and parameter.length and parameter == find_kind(fn, "datatype")
  if of_sending then return "pass_buffer(sendbuf) == MPI_IN_PLACE ? NULL : " .. text end
  if parameter.at then
    return ("%s.rank != %s ? NULL : %s"):format(shape_of(fn), parameter.at, text)
  end
  return text
end

local function pass_number(fn, parameter)
  local values = not parameter.kind.tool_handle and parameter.kind.values
  if not values or parameter.length == "*" or parameter.length == "#spawned" then return "$" end
  if not c.by_address(parameter) then return ("import_%s($)"):format(values) end
  return ("$ ? (void *)frame_integers(&frame, (int *)$, %s, import_%s, export_%s, %s) : NULL")
    :format(length_of(fn, parameter), values, values, c.travel(parameter))
end

---@param fn Function
local function arguments_of(fn)
  return list.map(fn.parameters, function(parameter)
    local kind = parameter.kind
    local pass = BY_KIND[kind.name] or kind.callback and pass_callback
      or kind.object and pass_handle or pass_number
    local text = type(pass) == "string" and pass or pass(fn, parameter)
    return (text:gsub("%$", parameter.name))
  end)
end

--- The statement that follows a call that has succeeded, if it needs one.
---@param fn Function
---@return string?
local function sequel_of(fn)
  local callback, text = callbacks_of(fn)[1], find_kind(fn, "string")
  local attribute = find_kind(fn, "attribute") or find_kind(fn, "old_attribute")
  if callback and not callback.kind.callback.relayed then
    local made = list.find(fn.parameters, function(each) return each.direction == "out" end)
    return ("c_adapt_%s%s(%s)"):format(made.kind.name, fn.large and "_c" or "", made.name)
  elseif attribute and attribute.direction == "out" then
    return ("if (*flag) export_attribute(%s, %s)")
      :format(find_kind(fn, "keyval").name, attribute.name)
  elseif find_kind(fn, "contents") then
    return ("dialect_contents_out(vendor_handle_in(OBJECT_DATATYPE, datatype), %s)")
      :format(find_kind(fn, "contents").name)
  elseif find_kind(fn, "detached") then
    return ("export_detached(%s)"):format(find_kind(fn, "detached").name)
  elseif text and fn.parameters[#fn.parameters].name == "resultlen" then
    return ("*resultlen = (int)strlen(%s)"):format(text.name)
  end
end

--- The functions that turn a handle into an integer, or back.
---@param fn Function
local function conversion_of(fn)
  local given, result = fn.parameters[1], api.kinds[fn.returns]
  if result.object then
    return ("vendor_handle_out(%s, dialect_handle_in(%s, %s))")
      :format(c.object_kind(result), c.object_kind(result), given.name)
  end
  return ("dialect_handle_out(%s, vendor_handle_in(%s, %s))")
    :format(c.object_kind(given.kind), c.object_kind(given.kind), given.name)
end

---@param fn Function
local function body_of(fn)
  if fn.chapter == "conversions" then return ("return %s;"):format(conversion_of(fn)) end
  local call, sequel = c.entry_call(fn, arguments_of(fn)), sequel_of(fn)
  if fn.returns then return ("return %s;"):format(call) end
  local opening = ""
  if call:find("&frame") then
    opening = "struct abi_frame frame;\n    frame_open_in_c(&frame);\n    "
    call = ("frame_close(&frame, %s)"):format(call)
  end
  return ("%sint fault = %s;\n    %sreturn export_error(fault);")
    :format(opening, call, sequel and ("if (!fault) { %s; }\n    "):format(sequel) or "")
end

---@param fn Function
local function definition_of(fn)
  local parameters = list.join(fn.parameters, ", ", function(each)
    if not each.kind.object then return c.parameter(each, fn.large) end
    return c.declare(c.type(each, false, c.by_address(each) and "void" or "intptr_t"), each.name)
  end)
  local result = fn.returns and api.kinds[fn.returns].object and "intptr_t" or c.result(fn)
  local prototype = ("%s PMPI_%s(%s%s)"):format(result, fn.name,
    parameters == "" and "void" or parameters, fn.variadic and ", ..." or "")
  return ('EXPORT %s;\n%s\n{\n    %s\n}\nEXPORT %s __attribute__((weak, alias("PMPI_%s")));')
    :format(prototype, prototype, body_of(fn), prototype:gsub("PMPI_", "MPI_"), fn.name)
end

return {
  ["vendor_entries.c"] = list.append(
    { c.BANNER, "#define MPISIM_NO_PROTOTYPES", '#include "core/abi/vendor/arguments.h"',
      '#include "core/abi/vendor/callbacks.h"', "#include <string.h>" },
    list.map(api.functions, function(fn) return not fn.names_abi and definition_of(fn) end)),
}

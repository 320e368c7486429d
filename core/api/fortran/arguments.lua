-- The C expression that turns a Fortran argument into that of the entry point, with the
-- functions of core/abi/fortran/frame.h and callbacks.h.
local binding = require("fortran.binding")
local c = require("c")
local list = require("list")

local arguments = {}

local SHAPE = "mpisim_comm_shape(dialect_handle_in(OBJECT_COMM, *(int *)comm))"

local function named(fn, name)
  return list.find(fn.parameters, function(each) return each.name == name end)
end

local WIDE_TYPES = list.set("MPI_Aint MPI_Offset MPI_Count")
local WIDE = 'frame_wide(frame, $, "$")'

--- A function with a result has no frame to check it in.
local function is_wide(fn, parameter)
  return WIDE_TYPES[binding.number_type(fn, parameter.kind)] and not parameter.length
    and not fn.returns
end

local function value_of(fn, parameter)
  return ("*(%s *)%s"):format(binding.number_type(fn, parameter.kind), parameter.name)
end

--- How many elements an array has, or characters a string may get.
local function length_of(fn, parameter)
  local length = parameter.length
  if not length then return "1" end
  if length:find("^#") then return SHAPE .. "." .. length:sub(2) end
  return named(fn, length) and value_of(fn, named(fn, length)) or length
end

---@param fn Function
---@return Callback?
local function first_callback(fn)
  local parameter = list.find(fn.parameters, function(each) return each.kind.callback end)
  return parameter and parameter.kind.callback
end

local function buffer_flags(fn, parameter)
  local flags = parameter.direction == "in" and "0" or "BUFFER_WRITTEN"
  if not binding.keeps_buffers(fn) then return flags end
  flags = flags .. " | BUFFER_LASTING"
  if fn.collective then return flags end
  return flags .. (fn.partitioned and " | BUFFER_PARTITIONED" or " | BUFFER_IN_SITU")
end

local function closure_of(fn, callback)
  local parts = list.join(fn.parameters, ", ", function(each)
    return (each.kind.callback or each.kind.name == "state") and each.name
  end)
  return ("closure_to_%s(%s)"):format(callback.purpose, parts)
end

local function pass_state(fn, parameter)
  local callback = assert(first_callback(fn))
  if callback.relayed then return closure_of(fn, callback) end
  return "(void *)*(intptr_t *)" .. parameter.name
end

local function pass_attribute(form)
  return function(fn, parameter)
    if parameter.direction == "in" then return ("frame_attribute_in($, %s)"):format(form) end
    local keyval = list.find(fn.parameters, function(each) return each.kind.name == "keyval" end)
    return ("frame_attribute_out(frame, %s, %s, %s)")
      :format(form == "ATTRIBUTE_ADDRESS" and WIDE or "$", form, value_of(fn, keyval))
  end
end

local function pass_status(fn, parameter)
  return ("frame_statuses(frame, $, %s, %s)")
    :format(length_of(fn, parameter), c.travel(parameter))
end

-- By kind: a template in which $ is the argument, or a function that returns one.
local BY_KIND = {
  argc = function(_, parameter) return parameter.direction == "in" and "0" or "NULL" end,
  argv = "NULL",
  buffer = function(fn, parameter)
    return ("frame_buffer(frame, $, %s)"):format(buffer_flags(fn, parameter))
  end,
  memory = "frame_buffer(frame, $, BUFFER_WHOLE | BUFFER_IN_SITU)",
  location = "frame_location(frame, $)",
  address = "$",
  detached = "frame_detached(frame, $)",
  attribute = pass_attribute("ATTRIBUTE_ADDRESS"),
  old_attribute = pass_attribute("ATTRIBUTE_INTEGER"),
  state = pass_state,
  old_state = "(void *)(intptr_t)*(int *)$",
  view_start = "dialect_view_start(*(MPI_Offset *)$)",
  weight = "frame_weights($)",
  string_room = "frame_string_room(frame, $)",
  string = function(fn, parameter)
    if parameter.direction == "in" then
      return ("frame_string_in(frame, $, $_length, %s)"):format(parameter.verbatim or false)
    end
    return ("frame_string_out(frame, $, $_length, %s)"):format(length_of(fn, parameter))
  end,
  strings = function(fn, parameter)
    local count = parameter.length and length_of(fn, parameter) or "UNTIL_BLANK"
    return ("frame_strings(frame, $, $_length, %s)"):format(count)
  end,
  string_lists = function(fn, parameter)
    return ("frame_string_lists(frame, $, $_length, %s)"):format(length_of(fn, parameter))
  end,
  status = pass_status,
  f08_status = pass_status,
  f_status = function(...) return "(void *)" .. pass_status(...) end,
}

local function pass_callback(fn, parameter)
  local kind = parameter.kind
  local type = fn.large and kind.wide or kind.c
  if not kind.callback.relayed then return ("(%s)callback_in($)"):format(type) end
  return ("callback_in($) ? relay_$%s : NULL"):format(fn.large and kind.wide and "_c" or "")
end

local function pass_handle(fn, parameter)
  local kind = c.object_kind(parameter.kind)
  if not c.by_address(parameter) then return ("dialect_handle_in(%s, *(int *)$)"):format(kind) end
  return ("frame_handles(frame, $, %s, %s, %s)")
    :format(length_of(fn, parameter), kind, c.travel(parameter))
end

--- The converters of a kind, inwards and outwards, if it has any.
local function converters_of(kind)
  if kind.name == "logical" then return "NULL", "logical_out" end
  if kind.name == "index" then return "NULL", "index_out" end
  if kind.values then
    return "DIALECT_IMPORTER(" .. kind.values .. ")", "DIALECT_EXPORTER(" .. kind.values .. ")"
  end
end

local function pass_number(fn, parameter)
  local importer, exporter = converters_of(parameter.kind)
  if not c.by_address(parameter) then
    local value = is_wide(fn, parameter)
      and ("*(%s *)%s"):format(binding.number_type(fn, parameter.kind), WIDE)
      or value_of(fn, parameter)
    return importer and ("convert(%s, %s)"):format(importer, value) or value
  elseif parameter.length == "#spawned" then
    return "frame_error_codes($)"
  elseif importer and parameter.length ~= "*" then
    return ("frame_integers(frame, $, %s, %s, %s, %s)")
      :format(length_of(fn, parameter), importer, exporter, c.travel(parameter))
  elseif fn.replaced_by and parameter.kind.c == "MPI_Aint" then
    return ("frame_widened(frame, $, %s, %s)")
      :format(length_of(fn, parameter), c.travel(parameter))
  end
  return is_wide(fn, parameter) and WIDE or "$"
end

---@param fn Function
---@return string[]
function arguments.of(fn)
  return list.map(fn.parameters, function(parameter)
    local kind = parameter.kind
    local pass = BY_KIND[kind.name] or kind.callback and pass_callback
      or kind.object and pass_handle or pass_number
    local text = type(pass) == "string" and pass or pass(fn, parameter)
    if parameter.at and c.by_address(parameter) and not fn.collective then
      text = ("%s.rank == *(int *)%s ? %s : NULL"):format(SHAPE, parameter.at, text)
    end
    return (text:gsub("%$", parameter.name))
  end)
end

--- The statement that follows a call that has succeeded, such as the one that tells a new keyval,
--- handler or operation how to call Fortran.
---@param fn Function
---@return string?
function arguments.adaptation(fn)
  local contents = list.find(fn.parameters, function(each) return each.kind.name == "contents" end)
  if contents then
    return ("dialect_contents_out(dialect_handle_in(OBJECT_DATATYPE, *(int *)datatype), %s)")
      :format(contents.name)
  end
  local callback = first_callback(fn)
  if not callback or callback.relayed then return nil end
  local made = list.find(fn.parameters, function(each) return each.direction == "out" end)
  local old = list.find(fn.parameters, function(each) return each.kind.name == "old_state" end)
  return ("adapt_%s%s%s(*(int *)%s)")
    :format(old and "old_" or "", made.kind.name, fn.large and "_c" or "", made.name)
end

return arguments

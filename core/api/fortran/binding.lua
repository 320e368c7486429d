-- What the Fortran bindings make of the table. There are three: mpif.h and the mpi module name
-- MPI_Send, or MPI_Send_fts where the buffer comes with a descriptor, and mpi_f08 MPI_Send_f08ts.
local api = require("api")
local list = require("list")

local binding = {}

local C_ONLY_KINDS = list.set("argc argv")
local CHOICE_KINDS = list.set("buffer location memory")
local STRING_KINDS = list.set("string strings string_lists")

---@param parameter Parameter
function binding.is_choice(parameter)
  return CHOICE_KINDS[parameter.kind.name] ~= nil
end

---@param parameter Parameter
function binding.is_string(parameter)
  return STRING_KINDS[parameter.kind.name] ~= nil
end

---@param fn Function
---@return Parameter[] without IERROR
function binding.parameters(fn)
  return list.filter(fn.parameters, function(each) return not C_ONLY_KINDS[each.kind.name] end)
end

---@param fn Function
function binding.has_ierror(fn)
  return not fn.returns and not fn.variadic
end

---@param fn Function
function binding.has_choice(fn)
  return list.find(fn.parameters, binding.is_choice) ~= nil
end

--- Whether MPI uses the buffers after the call has returned.
---@param fn Function
function binding.keeps_buffers(fn)
  return fn.keeps_buffers or fn.partitioned or fn.form == "nonblocking" or fn.form == "persistent"
end

--- The C type of a number. In Fortran, the removed functions had only default integers.
---@param fn Function|Callback
---@param kind Kind
function binding.number_type(fn, kind)
  return fn.replaced_by and "int" or fn.large and kind.wide or kind.c
end

---@param fn Function
function binding.is_large_form(fn)
  return fn.name ~= fn.title
end

--- The name under which mpi_f08 offers it, if it does. A large-count form shares the plain one's
--- if their integers tell them apart.
---@param fn Function
---@return string?
function binding.generic_name(fn)
  if fn.no_f08 then return nil end
  local function has(wanted) return list.find(fn.parameters, wanted) end
  if not binding.is_large_form(fn)
    or has(function(each) return each.kind.wide and each.kind.c == "int" end) then
    return fn.title
  end
  return has(function(each) return each.kind.callback end) and fn.name
end

---@param fn Function
function binding.f08_name(fn)
  return fn.name .. (binding.has_choice(fn) and "_f08ts" or "_f08")
end

local functions = list.filter(api.functions, function(fn) return not fn.c_only end)

--- Those of mpif.h and the mpi module.
binding.plain_functions = list.filter(functions, function(fn)
  return not binding.is_large_form(fn)
end)

binding.f08_functions = list.filter(functions, binding.generic_name)

binding.functions = list.filter(functions, function(fn)
  return not binding.is_large_form(fn) or binding.generic_name(fn)
end)

binding.callbacks = list.filter(api.callbacks, function(each) return each.purpose ~= "tool" end)

return binding

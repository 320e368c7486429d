-- Writes the C functions that Fortran programs call, for any dialect (core/abi/fortran/dialect.h).
-- gfortran passes every argument by address, and the lengths of strings after them all.
local arguments = require("fortran.arguments")
local binding = require("fortran.binding")
local c = require("c")
local list = require("list")

---@param fn Function
---@param ierror boolean
---@return {type: string, name: string}[]
local function slots_of(fn, ierror)
  local parameters = binding.parameters(fn)
  local slots = list.map(parameters, function(each)
    return { type = "void *", name = each.name }
  end)
  slots[#slots + 1] = ierror and { type = "int *", name = "ierror" } or nil
  return list.append(slots, list.map(parameters, function(each)
    return binding.is_string(each) and { type = "size_t", name = each.name .. "_length" }
  end))
end

local function declared(slots)
  return list.map(slots, function(slot) return c.declare(slot.type, slot.name) end)
end

local function names_of(slots)
  return list.map(slots, function(slot) return slot.name end)
end

local function commas(first, rest)
  return table.concat(list.append(first, rest), ", ")
end

--- The part that all bindings share.
---@param fn Function
local function worker_of(fn)
  if not binding.has_ierror(fn) then return "" end
  local call = ("mpisim_%s(%s)"):format(fn.name, commas({ "frame->caller" }, arguments.of(fn)))
  local adaptation = arguments.adaptation(fn)
  local body = ("frame_close(frame, %s)"):format(call)
  if adaptation then body = ("if (%s == MPI_SUCCESS) %s"):format(body, adaptation) end
  return ("WORKER work_%s(%s)\n{\n    %s;\n}")
    :format(fn.name, commas({ "struct abi_frame *frame" }, declared(slots_of(fn, false))), body)
end

--- A profiling tool that defines only mpi_send_ also sees the calls that come with descriptors.
local function detour_of(fn)
  local names, whole = names_of(slots_of(fn, true)), ""
  for index, parameter in ipairs(binding.parameters(fn)) do
    if binding.is_choice(parameter) then
      whole = ("%s && descriptor_is_contiguous(%s)"):format(whole, parameter.name)
      names[index] = ("descriptor_base(%s)"):format(parameter.name)
    end
  end
  local name = fn.name:lower()
  return ("if (mpi_%s_ != own_%s%s) {\n        mpi_%s_(%s);\n        return;\n    }\n    ")
    :format(name, name, whole, name, table.concat(names, ", "))
end

local function body_of(fn, style)
  if not binding.has_ierror(fn) then
    return (fn.returns and "return %s;" or "%s;"):format(c.entry_call(fn, arguments.of(fn)))
  end
  return ("struct abi_frame frame;\n"
    .. '    if (frame_open(&frame, %s, "MPI_%s", %s, ierror)) work_%s(%s);')
    :format(style, fn.title, "__builtin_return_address(0)", fn.name,
      commas({ "&frame" }, names_of(slots_of(fn, false))))
end

local function prototype_of(fn, symbol)
  local slots = table.concat(declared(slots_of(fn, binding.has_ierror(fn))), ", ")
  local result = fn.returns and c.result(fn) or "void"
  return ("%s %s(%s)"):format(result, symbol, slots == "" and "void" or slots)
end

local function define(fn, symbol, body)
  local prototype = prototype_of(fn, symbol)
  return ("EXPORT %s;\nENTRY %s\n{\n    %s\n}"):format(prototype, prototype, body)
end

local function pair_of(fn, name, style)
  local symbol = ("mpi_%s_"):format(name:lower())
  return ('%s\nEXPORT %s __attribute__((weak, alias("p%s")));')
    :format(define(fn, "p" .. symbol, body_of(fn, style)), prototype_of(fn, symbol), symbol)
end

local function plain_entries(fn)
  return pair_of(fn, fn.name, "STYLE_ADDRESSES")
end

local function described_entries(fn)
  if not binding.has_choice(fn) then return nil end
  local name, body = fn.name:lower(), body_of(fn, "STYLE_DESCRIPTORS")
  return table.concat({
    ('static %s __attribute__((alias("pmpi_%s_")));')
      :format(prototype_of(fn, "own_" .. name), name),
    define(fn, ("pmpi_%s_fts_"):format(name), body),
    "__attribute__((weak))",
    define(fn, ("mpi_%s_fts_"):format(name), detour_of(fn) .. body),
  }, "\n")
end

local function f08_entries(fn)
  return pair_of(fn, binding.f08_name(fn), "STYLE_F08")
end

--- MPICH's mpi_f08 is like ours; Open MPI's passes addresses, and has no large counts.
local function vendor_f08_entries(fn)
  local by_address = binding.has_choice(fn) and not binding.is_large_form(fn)
  return f08_entries(fn) .. "\n"
    .. (by_address and pair_of(fn, fn.name .. "_f08", "STYLE_F08_ADDRESSES") or "")
end

local lines = { c.BANNER, '#include "core/abi/fortran/callbacks.h"',
  '#include "core/abi/fortran/frame.h"' }
list.append(lines, list.map(binding.plain_functions, worker_of))
list.append(lines, list.map(binding.plain_functions, plain_entries))
list.append(lines, list.map(list.filter(binding.functions, binding.is_large_form), worker_of))
list.append(lines, { "#if DIALECT_HAS_MODULES" })
list.append(lines, list.map(binding.plain_functions, described_entries))
list.append(lines, list.map(binding.f08_functions, f08_entries))
list.append(lines, { "#else" })
list.append(lines, list.map(binding.f08_functions, vendor_f08_entries))
return { ["fortran_entries.c"] = list.append(lines, { "#endif" }) }

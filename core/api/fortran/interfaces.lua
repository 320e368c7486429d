-- The interface bodies of the mpi and mpi_f08 modules.
local api = require("api")
local binding = require("fortran.binding")
local c = require("c")
local list = require("list")

local interfaces = {}

local NUMBERS = {
  int = "integer", MPI_Aint = "integer(MPI_ADDRESS_KIND)", MPI_Offset = "integer(MPI_OFFSET_KIND)",
  MPI_Count = "integer(MPI_COUNT_KIND)", double = "double precision",
}

-- The kinds that are not numbers or handles: the type, and the shape if the kind settles it.
local BOTH = {
  logical = { "logical" },
  range = { "integer", "(3, *)" },
  string = { "character(len=*)", "" },
  strings = { "character(len=*)", "(*)" },
  string_lists = { "character(len=*)", "(1, *)" },
  attribute = { NUMBERS.MPI_Aint },
  state = { NUMBERS.MPI_Aint },
  old_attribute = { "integer" },
  old_state = { "integer" },
  f_status = { "integer", "(MPI_STATUS_SIZE)" },
  f08_status = { "type(MPI_Status)" },
}
local F08 = list.merge(BOTH, {
  status = { "type(MPI_Status)" },
  address = { "type(c_ptr)" },
  detached = { "type(c_ptr)" },
  pointer = { "type(c_ptr), value" },
})
local PLAIN = list.merge(BOTH, {
  status = { "integer", "(MPI_STATUS_SIZE)", array = "(MPI_STATUS_SIZE, *)" },
  address = { "integer", any_type = true },
  detached = { "integer", any_type = true },
})
local ANY_ADDRESS = { "type(*), target", "(*)", any_type = true }

---@return {[1]: string, [2]: string?, array: string?, any_type: boolean?}
local function form_of(fn, parameter, f08)
  local kind = parameter.kind
  if binding.is_choice(parameter) then
    -- Without TARGET, gfortran assumes that no later call touches the buffer.
    local lasting = f08 and binding.keeps_buffers(fn)
    return { "type(*), target" .. (lasting and ", asynchronous" or ""), "(..)" }
  elseif kind.callback then
    local name = kind.name .. (fn.large and kind.wide and "_c" or "")
    return { f08 and ("procedure(MPI_%s)"):format(name) or "external" }
  elseif kind.object then
    return { f08 and ("type(%s)"):format(kind.c) or "integer" }
  end
  return (f08 and F08 or PLAIN)[kind.name] or { NUMBERS[binding.number_type(fn, kind)] }
end

---@param fn Function|Callback
---@param parameter Parameter
local function declarations_of(fn, parameter, f08, for_flang)
  local form = for_flang and binding.is_choice(parameter) and ANY_ADDRESS
    or form_of(fn, parameter, f08)
  local unchecked = for_flang and "  !DIR$ IGNORE_TKR " or "  !GCC$ ATTRIBUTES NO_ARG_CHECK :: "
  local shape = parameter.length and form.array or form[2] or parameter.length and "(*)" or ""
  local read_only = parameter.direction == "in" and not fn.purpose and not parameter.kind.callback
    and parameter.kind.name ~= "memory"
  return {
    ("  %s%s :: %s%s"):format(form[1], read_only and ", intent(in)" or "", parameter.name, shape),
    form.any_type and unchecked .. parameter.name or nil,
  }
end

---@param ierror string|false its attributes, if there is one
local function body_of(name, fn, f08, ierror, for_flang)
  local parameters = binding.parameters(fn)
  local names = list.map(parameters, function(each) return each.name end)
  local lines = list.flat_map(parameters, function(each)
    return declarations_of(fn, each, f08, for_flang)
  end)
  if ierror then
    names[#names + 1], lines[#lines + 1] = "ierror", ("  integer%s :: ierror"):format(ierror)
  end
  if fn.returns then lines[#lines + 1] = ("  %s :: %s"):format(NUMBERS[c.result(fn)], name) end
  local unit = fn.returns and "function" or "subroutine"
  return ("%s %s(%s)\n  import\n%s\nend %s")
    :format(unit, name, table.concat(names, ", "), table.concat(lines, "\n"), unit)
end

--- Declares MPI_NAME, and PMPI_NAME like it.
---@param fn Function
---@param for_flang? boolean buffers are then passed as addresses, since its descriptors differ
---@return string
function interfaces.of_function(name, fn, f08, for_flang)
  local ierror = binding.has_ierror(fn) and (f08 and ", optional" or "")
  return ("interface\n%s\nend interface\nprocedure(MPI_%s) :: PMPI_%s")
    :format(body_of("MPI_" .. name, fn, f08, ierror, for_flang), name, name)
end

---@param callback Callback
---@return string[]
function interfaces.of_callback(callback)
  return list.map(api.kinds[callback.name].wide and { "", "_c" } or { "" }, function(suffix)
    local body = body_of("MPI_" .. callback.name .. suffix,
      list.merge(callback, { large = suffix ~= "" }), true, not callback.void and "")
    return ("abstract interface\n%s\nend interface"):format(body)
  end)
end

return interfaces

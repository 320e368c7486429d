-- The text of mpif.h. No statement is continued or passes column 72, so it suits any source form.
local binding = require("fortran.binding")
local constants = require("fortran.constants")
local list = require("list")

local mpif = {}

local MARGIN, LAST_COLUMN = "      ", 72
local RESULTS = { seconds = "DOUBLE PRECISION", aint = "INTEGER(8)" }

local function indented(statements)
  return list.map(statements, function(line) return line:find("^!") and line or MARGIN .. line end)
end

---@return string[]
function mpif.plain()
  local lines = list.append({ "! Generated from the API table of mpisim." }, constants.shared())
  list.append(lines, constants.own(false))
  for _, fn in ipairs(binding.plain_functions) do
    local names = ("MPI_%s, PMPI_%s"):format(fn.name, fn.name):upper()
    if fn.returns then
      list.append(lines, { RESULTS[fn.returns] .. " " .. names, "EXTERNAL " .. names })
    end
  end
  return indented(lines)
end

local function declaration_of(parameter)
  if binding.is_choice(parameter) then return "TYPE(*), TARGET :: %s(..)" end
  if parameter.kind.callback then return "EXTERNAL %s" end
  if parameter.kind.name == "string" then return "CHARACTER(*) %s" end
  return binding.is_string(parameter) and "CHARACTER(*) %s(*)" or nil
end

--- An interface that accepts what the lack of one would, but makes gfortran describe the buffers,
--- and pass a null pointer for a missing IERROR.
---@param fn Function
local function interface_of(fn)
  local names, unchecked, declarations = {}, {}, { "INTEGER, OPTIONAL :: Z" }
  for index, parameter in ipairs(binding.parameters(fn)) do
    names[index] = string.char(string.byte("A") + index - 1)
    local declaration = declaration_of(parameter)
    if declaration then
      declarations[#declarations + 1] = declaration:format(names[index])
    else
      unchecked[#unchecked + 1] = names[index]
    end
  end
  if #unchecked > 0 then
    list.append(declarations, { "INTEGER " .. table.concat(unchecked, ","),
      "!GCC$ ATTRIBUTES NO_ARG_CHECK :: " .. table.concat(unchecked, ",") })
  end
  local name, described = "MPI_" .. fn.name:upper(), binding.has_choice(fn)
  local heading = ("SUBROUTINE %s%s(%s)")
    :format(name, described and "_FTS" or "", table.concat(list.append(names, { "Z" }), ","))
  if #MARGIN + #heading > LAST_COLUMN then return {} end
  local lines = list.append({ described and "INTERFACE " .. name or "INTERFACE", heading },
    declarations)
  return list.append(lines, { "END SUBROUTINE", "END INTERFACE" })
end

--- With interfaces. A program that declares or defines an MPI routine itself cannot use it.
---@return string[]
function mpif.checked()
  local subroutines = list.filter(binding.plain_functions, binding.has_ierror)
  return list.append(mpif.plain(), indented(list.flat_map(subroutines, interface_of)))
end

return mpif

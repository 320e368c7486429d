-- Declares MPI's constants in statements that suit both fixed and free source form.
local api = require("api")
local binding = require("fortran.binding")
local list = require("list")

local constants = {}

local FORTRAN_ONLY = {
  { "STATUS_SIZE", 8 }, { "SOURCE", 1 }, { "TAG", 2 }, { "ERROR", 3 },
  { "INTEGER_KIND", 4 }, { "ADDRESS_KIND", 8 }, { "OFFSET_KIND", 8 }, { "COUNT_KIND", 8 },
}

-- A sentinel is known by its address, which is that of a common block; see sentinels.c.
local SENTINELS = {
  { "INTEGER", "BOTTOM" }, { "INTEGER", "IN_PLACE" }, { "INTEGER", "BUFFER_AUTOMATIC" },
  { "INTEGER", "ERRCODES_IGNORE", "(1)" }, { "INTEGER", "UNWEIGHTED", "(1)" },
  { "INTEGER", "WEIGHTS_EMPTY", "(1)" },
  { "CHARACTER", "ARGV_NULL", "(1)" }, { "CHARACTER", "ARGVS_NULL", "(1,1)" },
}
local PLAIN_STATUSES = {
  { "INTEGER", "STATUS_IGNORE", "(MPI_STATUS_SIZE)" },
  { "INTEGER", "STATUSES_IGNORE", "(MPI_STATUS_SIZE,1)" },
}
local F08_STATUSES = {
  { "TYPE(MPI_Status)", "STATUS_IGNORE" }, { "TYPE(MPI_Status)", "STATUSES_IGNORE", "(1)" },
}

local function named(type, name, value)
  return { ("%s MPI_%s"):format(type, name), ("PARAMETER (MPI_%s=%s)"):format(name, value) }
end

local function sentinel(row)
  local type, name, shape = table.unpack(row)
  return { ("%s MPI_%s%s"):format(type, name, shape or ""),
    ("COMMON /MPISIM_%s/ MPI_%s"):format(name, name) }
end

local function of_groups(wanted, declare)
  return list.flat_map(api.constants, function(group)
    local kind = api.kinds[group.kind] or {}
    local is_pointer = group.type and group.type:find("%*")
    if group.c_only or is_pointer or not wanted(kind) then return {} end
    return list.flat_map(group.members, function(member) return declare(kind, member) end)
  end)
end

--- Those that all three bindings share.
---@return string[]
function constants.shared()
  local lines = list.flat_map(FORTRAN_ONLY, function(row)
    return named("INTEGER", row[1], row[2])
  end)
  list.append(lines, of_groups(function(kind) return not kind.handle end, function(kind, member)
    local value = kind.name == "string_room" and member.value - 1 or member.value
    return named(kind.name == "offset" and "INTEGER(8)" or "INTEGER", member.name, value)
  end))
  return list.append(lines, list.flat_map(SENTINELS, sentinel))
end

--- Those that mpi_f08 declares otherwise than the other two.
---@param f08 boolean
---@return string[]
function constants.own(f08)
  local lines = of_groups(function(kind) return kind.handle end, function(kind, member)
    if not f08 then return named("INTEGER", member.name, member.value) end
    return named(("TYPE(%s)"):format(kind.c), member.name, ("%s(%d)"):format(kind.c, member.value))
  end)
  list.append(lines, list.flat_map(f08 and F08_STATUSES or PLAIN_STATUSES, sentinel))
  for _, name in ipairs({ "SUBARRAYS_SUPPORTED", "ASYNC_PROTECTS_NONBLOCKING" }) do
    list.append(lines, named("LOGICAL", name, f08 and ".TRUE." or ".FALSE."))
  end
  for _, callback in ipairs(binding.callbacks) do
    local declaration = f08 and ("PROCEDURE(MPI_%s) ::"):format(callback.name) or "EXTERNAL"
    for _, member in ipairs(callback.constants) do
      lines[#lines + 1] = ("%s MPI_%s"):format(declaration, member.name)
      if f08 and api.kinds[callback.name].wide then
        lines[#lines + 1] = ("PROCEDURE(MPI_%s_c) :: MPI_%s_C"):format(callback.name, member.name)
      end
    end
  end
  return lines
end

return constants

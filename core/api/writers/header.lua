-- Writes mpi.h.
local api = require("api")
local c = require("c")
local list = require("list")

local OPENING = [[
#ifndef MPISIM_MPI_H
#define MPISIM_MPI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPISIM 1

typedef intptr_t MPI_Aint;
typedef int64_t MPI_Offset;
typedef int64_t MPI_Count;
typedef int MPI_Fint;

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int MPI_internal[5];
} MPI_Status;

typedef MPI_Status MPI_F08_status;
extern MPI_Fint *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE;
extern MPI_F08_status *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;
]]

local CLOSING = [[

#ifdef __cplusplus
}
#endif

#endif]]

local lines = { c.BANNER, OPENING }

local function add(format, ...)
  lines[#lines + 1] = format:format(...)
end

local function add_constants(members, type, suffix)
  for _, member in ipairs(members) do
    local value = type and ("((%s)%d)"):format(type, member.value)
      or (member.value < 0 and "(%d)" or "%d"):format(member.value)
    add("#define %s%s%s %s", member.prefix or "MPI_", member.name, suffix or "", value)
  end
end

local function add_enumerators(members)
  for _, member in ipairs(members) do
    add("enum { MPI_%s = %d };", member.name, member.value)
    add("#define MPI_%s MPI_%s", member.name, member.name)
  end
end

local function add_enum(group)
  add("typedef enum %s {\n%s\n} %s;", group.enum, list.join(group.members, ",\n", function(member)
    return ("    MPI_%s = %d"):format(member.name, member.value)
  end), group.enum)
end

---@param callback Callback
local function add_callback(callback, large)
  local type = "MPI_" .. callback.name .. (large and "_c" or "")
  add("typedef %s %s(%s);", callback.void and "void" or "int", type, c.parameters(callback, large))
  add_constants(callback.constants, type .. " *", large and "_C")
  if callback.older_name then add("typedef %s MPI_%s;", type, callback.older_name) end
end

for _, kind in ipairs(list.sorted_values(api.kinds)) do
  if kind.handle or kind.tool_handle then
    add("typedef struct MPI_ABI_%s *%s;", kind.c:sub(#"MPI_" + 1), kind.c)
  end
end
for _, group in ipairs(api.constants) do
  add("")
  if group.enum then
    add_enum(group)
  elseif group.traced then
    add_enumerators(group.members)
  else
    add_constants(group.members, group.type)
  end
end
add("")
for _, callback in ipairs(api.callbacks) do
  add_callback(callback, false)
  if api.kinds[callback.name].wide then add_callback(callback, true) end
end
add("typedef MPI_Comm_errhandler_function MPI_Handler_function;")
add("\n#ifndef MPISIM_NO_PROTOTYPES")
for _, prefix in ipairs({ "MPI_", "PMPI_" }) do
  add("")
  for _, fn in ipairs(api.functions) do add("%s;", c.prototype(fn, prefix)) end
end
add("#endif")
add("%s", CLOSING)

return { ["mpi.h"] = lines }

-- Writes the recorder's MPI functions. Each hands its arguments to a function of intercept.h.
local api = require("api")
local c = require("c")
local list = require("list")
local vendor = require("vendor")

-- The calls of each handler, as their blocking form is named. Collectives are transfers too.
local HANDLERS = {
  start_log = "Init Init_thread",
  finalize = "Finalize",
  transfer = "Send Rsend Ssend Bsend Recv Mrecv Sendrecv Sendrecv_replace Probe Mprobe",
  probe = "Iprobe Improbe",
  start = "Start Startall",
  cancel = "Cancel",
  free = "Request_free",
  complete_all = "Wait Waitall Test Testall Request_get_status Request_get_status_all",
  complete_any = "Waitany Testany Request_get_status_any",
  complete_some = "Waitsome Testsome Request_get_status_some",
  test_window = "Win_test",
  unrecorded = [[Win_lock Win_lock_all Fetch_and_op Compare_and_swap Get_accumulate Rget_accumulate
    File_read_shared File_write_shared File_iread_shared File_iwrite_shared Psend_init Precv_init
    Comm_spawn Comm_spawn_multiple Comm_accept Comm_connect]],
}
local TRAITS = {
  TRAIT_MAY_BUFFER = "Send Rsend Sendrecv Sendrecv_replace",
  TRAIT_INSTANT = "Bsend Mrecv",
  TRAIT_POLLS = [[Test Testall Testany Testsome Request_get_status Request_get_status_all
    Request_get_status_any Request_get_status_some]],
  TRAIT_PEEKS = [[Request_get_status Request_get_status_all Request_get_status_any
    Request_get_status_some]],
  TRAIT_BY_VALUE = "Request_get_status",
}
local ROLES = {
  dest = "DEST", source = "SOURCE", tag = "TAG", comm = "COMM",
  flag = "FLAG", outcount = "OUTCOUNT",
  status = "STATUS", array_of_statuses = "STATUS",
  request = "REQUEST", array_of_requests = "REQUEST",
  index = "INDEX", array_of_indices = "INDEX",
}
local NUMBERS = list.words("ANY_SOURCE PROC_NULL ERR_TRUNCATE THREAD_MULTIPLE")
local HANDLES = list.words("COMM_WORLD COMM_NULL REQUEST_NULL")

local function keys_naming(groups, fn)
  local keys = {}
  for key, names in pairs(groups) do
    if fn.impl and list.set(names)[fn.impl.name] then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

---@param fn Function
local function is_collective(fn)
  return fn.chapter == "collectives" and fn.form ~= nil
end

---@param fn Function
local function handler_of(fn)
  local handler = is_collective(fn) and "transfer" or keys_naming(HANDLERS, fn)[1]
  return handler == "transfer" and (fn.form or "blocking") or handler
end

local function constant(fn)
  return "RECORDED_" .. fn.title:upper()
end

--- Open MPI 4 has no nonblocking exchanges.
---@param fn Function
local function nonblocking_symbol(fn)
  if fn.form ~= "blocking" or not fn.nonblocking or fn.name:find("^Sendrecv") then return "NULL" end
  return ('"PMPI_%s%s"'):format(fn.nonblocking, fn.large and "_c" or "")
end

---@param fn Function
local function shape(fn)
  local positions = list.map(fn.parameters, function(parameter, position)
    local counts_requests = list.find(fn.parameters, function(other)
      return other.kind.name == "request" and other.length == parameter.name
    end)
    local role = counts_requests and "COUNT" or ROLES[parameter.name]
    return role and ("[ROLE_%s] = %d"):format(role, position)
  end)
  local traits = list.append(keys_naming(TRAITS, fn),
    { is_collective(fn) and "TRAIT_COLLECTIVE" or "0", fn.large and "TRAIT_LARGE" or nil })
  return ('static struct shape shape_%s = {"PMPI_%s", %s, %s, {%s}, forward_%s, %d, %s};'):format(
    fn.name, fn.name, constant(fn), table.concat(traits, " | "),
    positions[1] and table.concat(positions, ", ") or "0", fn.name, #fn.parameters,
    nonblocking_symbol(fn))
end

---@param fn Function
local function wrappers(fn)
  local function each(format)
    return list.join(fn.parameters, ", ", function(_, position) return format:format(position) end)
  end
  local parameters = fn.parameters[1] and each("word a%d") or "void"
  local function wrapper(prefix)
    return ([[
EXPORT int %s%s(%s)
{
    word arguments[] = {0, %s};
    return intercept(&shape_%s, %s, __builtin_return_address(0), arguments, intercept_%s);
}]]):format(prefix, fn.name, parameters, each("a%d"), fn.name,
      prefix == "MPI_" and "ENTRY_MPI" or "ENTRY_PMPI", handler_of(fn))
  end
  return {
    ([[

static int forward_%s(void *function, const word *arguments)
{
    return ((int (*)(%s))function)(%s);
}]]):format(fn.name, parameters, each("arguments[%d]")),
    shape(fn), wrapper("MPI_"), wrapper("PMPI_"),
  }
end

--- Initialisers of struct vendor, from the table that the drop-in libraries use.
local function vendor_constants(name)
  local abi = vendor.read(name)
  local function field(key, value) return (".%s = %s"):format(key:lower(), value) end
  local numbers = list.join(NUMBERS, ", ", function(each) return field(each, abi.values[each]) end)
  local handles = list.join(HANDLES, ", ", function(each)
    local symbol = abi.objects and vendor.object_symbol(abi.objects, nil, each)
    return field(each, symbol and ('object_address("%s")'):format(symbol) or abi.values[each])
  end)
  return ("#define %s_CONSTANTS %s, %s"):format(name:upper(), numbers, handles)
end

local functions = list.filter(api.functions, handler_of)
local calls = list.filter(functions, function(fn) return fn.name == fn.title end)
local names = list.join(calls, ", ", function(fn) return '"MPI_' .. fn.name .. '"' end)
assert(#calls < 256, "a note has one byte for its call")

local digest = 0
for position = 1, #names do digest = (digest * 31 + names:byte(position)) % (1 << 31) end

return {
  ["recorded_calls.h"] = {
    c.BANNER,
    "#pragma once",
    ("enum recorded_call { %s, RECORDED_CALLS };"):format(list.join(calls, ", ", constant)),
    "#define RECORDED_CALL_NAMES " .. names,
    "#define RECORDED_CALLS_DIGEST " .. digest,
    vendor_constants("mpich"),
    vendor_constants("openmpi"),
  },
  ["recorded_calls.c"] = list.append({ c.BANNER, '#include "tools/record/library/intercept.h"' },
    list.flat_map(functions, wrappers)),
}

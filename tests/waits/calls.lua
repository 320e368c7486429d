-- Writes a call of any function of the API table, with the variables of fixture.h as arguments.
local list = require("list")

local BY_NAME = {
  compare_addr = "ones", base = "memory", baseptr = "&address", buffer_addr = "&address",
  size = "16", disp_unit = "4",
  target_rank = "peer", rank = "peer", target_disp = "0", offset = "rank * 4", disp = "0",
  recvcounts = "ones", sendcounts = "ones", sendtypes = "types", recvtypes = "types",
  displs = "places", sdispls = "places", rdispls = "places", partitions = "1",
  local_leader = "0", peer_comm = "four", remote_leader = "peer",
  remote_group = "remote_group", stringtag = '"tag"', port_name = "port", filename = "filename",
  datarep = '"native"', amode = "MPI_MODE_CREATE | MPI_MODE_RDWR", whence = "MPI_SEEK_SET",
  lock_type = "MPI_LOCK_SHARED", split_type = "MPI_COMM_TYPE_SHARED",
  color = "0", key = "0", high = "0", reorder = "0", assert = "0", flag = "1",
  ndims = "1", dims = "(int[]){RANKS}", periods = "ones", remain_dims = "ones",
  nnodes = "RANKS", index = "zeros", edges = "zeros", n = "0", indegree = "0", outdegree = "0",
  sources = "zeros", degrees = "zeros", destinations = "zeros",
  command = "program", argv = "MPI_ARGV_NULL", maxprocs = "1", array_of_commands = "&program",
  array_of_argv = "MPI_ARGVS_NULL", array_of_maxprocs = "ones",
  array_of_info = "(MPI_Info[]){MPI_INFO_NULL}", array_of_errcodes = "MPI_ERRCODES_IGNORE",
  array_of_indices = "indices", array_of_statuses = "MPI_STATUSES_IGNORE",
}

local BY_KIND = {
  buffer = "out", location = "out", count = "1", int_count = "1", length = "1",
  op = "MPI_SUM", root = "root", dest = "peer", source = "peer", tag = "0", any_tag = "0",
  hints = "MPI_INFO_NULL", errhandler = "MPI_ERRORS_ARE_FATAL", status = "MPI_STATUS_IGNORE",
  datatype = "MPI_INT", weight = "MPI_UNWEIGHTED",
}

local HANDLES = list.set("comm group win file session request message")
local NUMBERS = list.set("int number logical index")

local BY_FUNCTION = {
  File_seek_shared = { offset = "0" },
  Intercomm_create_from_groups = { remote_leader = "0" },
}

---@param fn Function
---@param parameter Parameter
local function argument(fn, parameter)
  local kind, name, given = parameter.kind.name, parameter.name, parameter.direction == "in"
  local own = (BY_FUNCTION[fn.name] or {})[name]
  if own then return own end
  if not given and (kind == "buffer" or kind == "location") then return "in" end
  if not given and not parameter.length and NUMBERS[kind] then return "&result" end
  if name:find("^[sr]displs") and fn.name:find("lltoallw") then
    return kind == "aint" and "wide_places" or "byte_places"
  end
  if BY_NAME[name] or BY_KIND[kind] then return BY_NAME[name] or BY_KIND[kind] end
  assert(HANDLES[kind], ("no argument for %s of MPI_%s"):format(name, fn.name))
  if kind == "comm" and parameter.direction == "out" then return "&made" end
  return given and kind or "&" .. kind
end

--- A C statement.
---@param fn Function
return function(fn)
  return ("MPI_%s(%s);"):format(fn.name,
    list.join(fn.parameters, ", ", function(parameter) return argument(fn, parameter) end))
end

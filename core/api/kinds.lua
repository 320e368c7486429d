-- What a parameter can be. Its kind settles its type in each language, its routine check, and how
-- another ABI's value of it is translated.

---@class Kind
---@field name? string its key in the table, filled in at the end
---@field c string the C type of one value
---@field wide? string the C type in the large-count form, if that differs
---@field check? string the call in core/rank/call/check.h for an input: $ is its value, @ its name
---@field values? string the kind of the constants that it can hold
---@field handle? string the middle word of its conversion calls, such as Comm in MPI_Comm_c2f
---@field object? string the struct behind a handle
---@field owner? boolean it has an error handler
---@field optional? boolean a null handle or pointer is legal
---@field untyped? boolean it is `void *` in every direction
---@field pointer? boolean even an input is passed by address
---@field never_const? boolean the standard leaves an input array of it without const
---@field tool_handle? boolean it is a handle of the tool interface
---@field callback? Callback

---@type table<string, Kind>
local kinds = {
  int = { c = "int" },
  aint = { c = "MPI_Aint" },
  offset = { c = "MPI_Offset" },
  view_start = { c = "MPI_Offset" }, -- or MPI_DISPLACEMENT_CURRENT
  contents = { c = "int" }, -- the integer arguments of a datatype's constructor
  large = { c = "MPI_Count" },
  seconds = { c = "double" },
  logical = { c = "int" },
  index = { c = "int" }, -- into an array of requests: Fortran counts it from 1
  color = { c = "int" },

  count = { c = "int", wide = "MPI_Count", check = "check_count($, @)" },
  int_count = { c = "int", check = "check_count($, @)" },
  size = { c = "int", wide = "MPI_Count", check = "check_length($, @)" },
  length = { c = "int", check = "check_length($, @)" },
  dimensions = { c = "int", check = "check_dimensions($, @)" },
  number = { c = "int", wide = "MPI_Count" },
  displacement = { c = "int", wide = "MPI_Aint" },
  span = { c = "MPI_Aint", wide = "MPI_Count" },

  rank = { c = "int", values = "rank" },
  dest = { c = "int", values = "rank", check = "check_peer($, comm_object->peer_count, @)" },
  source = { c = "int", values = "rank", check = "check_source($, comm_object, @)" },
  root = { c = "int", values = "rank", check = "check_root($, comm_object)" },
  range = { c = "rank_range", never_const = true },
  tag = { c = "int", values = "tag", check = "check_tag($, @)" },
  any_tag = { c = "int", values = "tag", check = "check_any_tag($, @)" },
  weight = { c = "int", optional = true },

  buffer = { c = "void", pointer = true, optional = true },
  location = { c = "void", pointer = true, optional = true }, -- only its address matters
  memory = { c = "void", pointer = true, optional = true, never_const = true }, -- lent to MPI
  pointer = { c = "void *", untyped = true, optional = true },
  address = { c = "void *", untyped = true }, -- where MPI stores a pointer
  detached = { c = "void *", untyped = true }, -- the same, except in mpif.h and the mpi module
  attribute = { c = "void *", untyped = true },
  old_attribute = { c = "void *", untyped = true }, -- a default INTEGER in Fortran
  state = { c = "void *", untyped = true },
  old_state = { c = "void *", untyped = true }, -- a default INTEGER in Fortran

  string = { c = "char", pointer = true },
  string_room = { c = "int" }, -- only in C does it count the final NUL
  strings = { c = "char *", pointer = true, never_const = true, optional = true },
  string_lists = { c = "char **", pointer = true, never_const = true, optional = true },
  argc = { c = "int", optional = true },
  argv = { c = "char **", optional = true },

  status = { c = "MPI_Status", pointer = true },
  f_status = { c = "MPI_Fint", pointer = true },
  f08_status = { c = "MPI_F08_status", pointer = true },
  fortran_handle = { c = "MPI_Fint" },

  comm = { c = "MPI_Comm", handle = "Comm", object = "comm", owner = true },
  win = { c = "MPI_Win", handle = "Win", object = "win", owner = true },
  file = { c = "MPI_File", handle = "File", object = "file", owner = true },
  session = { c = "MPI_Session", handle = "Session", object = "session", owner = true },
  group = { c = "MPI_Group", handle = "Group", object = "group" },
  datatype = { c = "MPI_Datatype", handle = "Type", object = "datatype" },
  op = { c = "MPI_Op", handle = "Op", object = "op" },
  request = { c = "MPI_Request", handle = "Request", object = "request" },
  message = { c = "MPI_Message", handle = "Message", object = "message" },
  errhandler = { c = "MPI_Errhandler", handle = "Errhandler", object = "errhandler" },
  info = { c = "MPI_Info", handle = "Info", object = "info" },
  hints = { c = "MPI_Info", object = "info", optional = true },

  cb_safety = { c = "MPI_T_cb_safety", values = "cb_safety" },
  source_order = { c = "MPI_T_source_order", values = "source_order" },
}

for name in ([[error keyval file_mode assertion thread_level order distribution darg combiner
  typeclass comparison topology split_type lock_type whence verbosity binding scope pvar_class]]
):gmatch("%S+") do
  kinds[name] = { c = "int", values = name }
end

for name in ([[enum cvar_handle pvar_handle pvar_session event_registration event_instance]]
):gmatch("%S+") do
  kinds[name] = { c = "MPI_T_" .. name, values = name, tool_handle = true }
end

for name, kind in pairs(kinds) do kind.name = name end
return kinds

-- The types of the functions that programs hand to MPI. Each is also a kind of parameter.

---@class Callback
---@field name string
---@field parameters Parameter[]
---@field purpose string what MPI calls it for
---@field relayed? boolean other ABIs reach it through a function of ours, with no adapter
---@field void? boolean it returns nothing, and not an error code
---@field variadic? boolean
---@field predefined? string its constants, as in constants.lua
---@field constants? table[] `predefined`, once it is read
---@field older_name? string

local function copy(name, object, predefined, age)
  return { name, ([[%s, keyval, %sstate extra_state, %sattribute attribute_val_in,
    out %sattribute attribute_val_out, out logical flag]]):format(object, age, age, age),
    purpose = "copy", predefined = predefined }
end

local function delete(name, object, predefined, age)
  return { name, ("%s, keyval, %sattribute attribute_val, %sstate extra_state")
    :format(object, age, age), purpose = "delete", predefined = predefined }
end

local function errhandler(owner)
  local parameters = ("inout %s, inout error error_code"):format(owner:lower())
  return { owner .. "_errhandler_function", parameters,
    purpose = "errhandler", void = true, variadic = true, older_name = owner .. "_errhandler_fn" }
end

return {
  { "User_function", "pointer invec, pointer inoutvec, inout number len, inout datatype",
    purpose = "reduce", void = true },

  copy("Comm_copy_attr_function", "comm", "COMM_NULL_COPY_FN=0 COMM_DUP_FN=1", ""),
  copy("Type_copy_attr_function", "datatype", "TYPE_NULL_COPY_FN=0 TYPE_DUP_FN=1", ""),
  copy("Win_copy_attr_function", "win", "WIN_NULL_COPY_FN=0 WIN_DUP_FN=1", ""),
  copy("Copy_function", "comm", "NULL_COPY_FN=0 DUP_FN=1", "old_"),
  delete("Comm_delete_attr_function", "comm", "COMM_NULL_DELETE_FN=0", ""),
  delete("Type_delete_attr_function", "datatype", "TYPE_NULL_DELETE_FN=0", ""),
  delete("Win_delete_attr_function", "win", "WIN_NULL_DELETE_FN=0", ""),
  delete("Delete_function", "comm", "NULL_DELETE_FN=0", "old_"),

  errhandler("Comm"),
  errhandler("File"),
  errhandler("Session"),
  errhandler("Win"),

  { "Grequest_query_function", "state extra_state, out status",
    purpose = "query", relayed = true },
  { "Grequest_free_function", "state extra_state", purpose = "free", relayed = true },
  { "Grequest_cancel_function", "state extra_state, logical complete",
    purpose = "cancel", relayed = true },

  { "Datarep_extent_function", "datatype, out aint extent, state extra_state",
    purpose = "extent", relayed = true },
  { "Datarep_conversion_function", [[pointer userbuf, datatype, number count, pointer filebuf,
    offset position, state extra_state]],
    purpose = "convert", relayed = true, predefined = "CONVERSION_FN_NULL=0" },

  { "T_event_cb_function", "event_instance, event_registration, cb_safety, state user_data",
    purpose = "tool", void = true },
  { "T_event_free_cb_function", "event_registration, cb_safety, state user_data",
    purpose = "tool", void = true },
  { "T_event_dropped_cb_function", [[large count, event_registration, int source_index, cb_safety,
    state user_data]], purpose = "tool", void = true },
}

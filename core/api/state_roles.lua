-- What each call means to the hash of a rank's state, as an enum state_role of
-- core/rank/state/state.h. A call that is not listed is taken to change the library for good.
local list = require("list")

local LISTED = {
  STATE_QUERY = [[Wtime Wtick Comm_rank Comm_size Comm_remote_size Comm_test_inter Comm_compare
    Comm_get_attr Comm_get_name Initialized Finalized Query_thread Is_thread_main Get_version
    Get_processor_name Get_count Get_elements Test_cancelled Status_get_source Status_get_tag
    Status_get_error Get_address Type_size Type_get_extent Type_get_true_extent Pack Unpack
    Pack_size Reduce_local Cart_coords Cart_rank Cart_shift Cart_get Cartdim_get Dims_create
    Group_rank Group_size Group_translate_ranks Topo_test Win_get_attr Error_class Error_string]],
  STATE_START = [[Send Isend Issend Irecv Isendrecv Start Put Get Win_flush Win_flush_all
    Win_flush_local Win_flush_local_all Win_unlock Win_unlock_all Win_sync]],
  STATE_WAIT = [[Ssend Recv Sendrecv Sendrecv_replace Probe Iprobe Startall Wait Waitall Waitany
    Waitsome Test Testall Testany Testsome Win_lock Win_lock_all Accumulate Get_accumulate
    Fetch_and_op Compare_and_swap]],
}
local COLLECTIVES = { blocking = "STATE_WAIT", nonblocking = "STATE_START" }

local roles = {}
for role, names in pairs(LISTED) do
  for _, name in ipairs(list.words(names)) do roles[name] = role end
end

---@param fn Function
---@return string
return function(fn)
  return roles[fn.title] or fn.chapter == "collectives" and COLLECTIVES[fn.form] or "STATE_LASTING"
end

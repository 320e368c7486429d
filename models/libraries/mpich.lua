-- MPICH 4.0.2 (ch4:ucx) on one host, over shared memory, as `mpisim conform` measures it.
local eager = 8255

---@type mpisim.Model
return {
  description = "buffers sends of up to 8255 bytes; a scan synchronises",
  eager_bytes = eager,
  self_eager_bytes = 8191,
  finalized_in_world_callbacks = false,
  early_exit_bytes = {
    default = 0,
    bcast = eager,
    scatter = 4127,
    gather = eager,
    reduce = 2048,
    neighbor = eager,
    comm_free = math.huge,
    comm_disconnect = math.huge,
  },
  fills_early = true,
  immediate_receive_bytes = eager,
  reads_unbuffered_late = true,
  tag_ub = (1 << 28) - 1,
}

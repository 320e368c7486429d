-- Open MPI 4.1.4 (ob1, vader) on one host, over shared memory.
local eager = 4040

---@type mpisim.Model
return {
  description = "buffers sends of up to 4040 bytes; MPI_Finalize waits only for its own job",
  eager_bytes = eager,
  self_eager_bytes = 968,
  early_exit_bytes = {
    default = 0,
    bcast = eager,
    scatter = eager,
    gather = eager,
    reduce = eager,
    scan = eager,
    exscan = eager,
    neighbor = eager,
    comm_free = math.huge,
    comm_disconnect = false,
  },
  fills_early = true,
  fills_reductions_late = true,
  immediate_receive_bytes = math.huge,
  immediate_transfers = true,
  reads_unbuffered_late = true,
  tag_ub = (1 << 31) - 1,
  finalized_in_world_callbacks = true,
  finalize_ignores_other_jobs = true,
}

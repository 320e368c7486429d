---@meta
-- What a model file returns. Whatever it leaves out is as in the `standard` model.

---A number of bytes, math.huge for any size, or false for none at all.
---@alias mpisim.Limit number|false

---@alias mpisim.Collective
---| "default" # every collective that is not named
---| "bcast" | "scatter" | "gather" | "allgather" | "alltoall" | "neighbor"
---| "reduce" | "allreduce" | "reduce_scatter" | "scan" | "exscan"
---| "comm_free" | "comm_disconnect"

---@class mpisim.Model
---@field description? string one line, for `mpisim compare`
---@field eager_bytes? mpisim.Limit the largest standard send that completes without its receive
---@field self_eager_bytes? mpisim.Limit the same for a send to oneself; by default `eager_bytes`
---@field early_exit_bytes? table<mpisim.Collective, mpisim.Limit> above it, a rank waits for all
---@field fills_early? boolean a pending buffer gets its data in any call that waits
---@field fills_reductions_late? boolean but not that of a reduction
---@field immediate_receive_bytes? mpisim.Limit with it, the largest that MPI_Irecv copies at once
---@field immediate_transfers? boolean a one-sided call returns when it has reached its target
---@field reads_unbuffered_late? boolean a nonblocking send reads its buffer at a later call
---@field tag_ub? integer
---@field grants_only_asked_thread_level? boolean
---@field request_limit? integer how many requests a process can hold at once
---@field process_limit? integer in all jobs together
---@field skips_delete_callbacks? boolean
---@field finalized_in_world_callbacks? boolean MPI_Finalized is true in those of MPI_COMM_WORLD
---@field finalize_ignores_other_jobs? boolean MPI_Finalize does not wait for connected jobs

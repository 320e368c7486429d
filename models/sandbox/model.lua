-- Reads a model file into the table that models/libraries/model.c takes.
local schema = require "models.sandbox.schema"
local script = require "models.sandbox.script"

local size = schema.kind("a number of bytes, math.huge or false", function(value)
  if value == false then
    return -1
  end
  return value == math.huge and math.maxinteger or schema.integer(0, math.maxinteger).read(value)
end)

local collectives = {}
for name in ([[default bcast scatter gather allgather alltoall neighbor reduce allreduce
  reduce_scatter scan exscan comm_free comm_disconnect]]):gmatch "%S+" do
  collectives[name] = size
end

local fields = {
  description = schema.string,
  eager_bytes = size,
  self_eager_bytes = size,
  early_exit_bytes = schema.record("early_exit_bytes", collectives),
  fills_early = schema.boolean,
  fills_reductions_late = schema.boolean,
  immediate_receive_bytes = size,
  immediate_transfers = schema.boolean,
  reads_unbuffered_late = schema.boolean,
  tag_ub = schema.integer(32767),
  grants_only_asked_thread_level = schema.boolean,
  request_limit = schema.integer(1),
  process_limit = schema.integer(1),
  skips_delete_callbacks = schema.boolean,
  finalized_in_world_callbacks = schema.boolean,
  finalize_ignores_other_jobs = schema.boolean,
}

---@param text string
---@return mpisim.Model
return function(text)
  local model = schema.read(script.run(text, {}), fields, "the model that the file returns", 1)
  model.self_eager_bytes = model.self_eager_bytes or model.eager_bytes
  return model
end

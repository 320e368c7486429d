---@type mpisim.Model
return {
  description = "buffers every send; a collective waits only for its data",
  eager_bytes = math.huge,
  early_exit_bytes = { default = math.huge },
  tag_ub = (1 << 28) - 1,
  finalized_in_world_callbacks = true,
}

-- The default. Other models start from its settings, so it has none to change.
---@type mpisim.Model
return {
  description = "buffers every send; a collective waits only for its data",
}

-- The kind of stand-in that packages bundle for builds without MPI.
---@type mpisim.Model
return {
  description = "has one process, and never runs delete callbacks",
  process_limit = 1,
  skips_delete_callbacks = true,
}

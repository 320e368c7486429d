-- The least that the standard promises.
---@type mpisim.Model
return {
  description = "buffers nothing; every collective synchronises; tags end at 32767",
  eager_bytes = false,
  early_exit_bytes = { default = false },
  tag_ub = 32767,
  grants_only_asked_thread_level = true,
}

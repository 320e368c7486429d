-- Handles that name no live object of the right kind.

return {
  { name = "null-handle", class = "handle", severity = "error", standard = "2.5.1",
    message = "{call} was given {constant} as {argument}",
    labels = { "{argument} is {constant} here" },
    help = "a handle becomes null when it is freed or completed, and some constructors give null "
      .. "to the ranks that they leave out: compare it with {constant} first",
    explanation = [[A null handle names no object, and is an error wherever the standard does not
expressly allow it.]] },

  { name = "freed-handle", class = "handle", severity = "error", standard = "2.5.1",
    message = "{call} was given an {type} that has been freed",
    labels = { "used here, as {argument}", { freed = "freed here" } },
    help = "freeing sets only the variable that is passed to null: look for a copy of the handle",
    explanation = [[Once an object has been freed, or a request completed, every copy of its handle is
invalid. A real library may have given the same value to a new object, so the call can silently act
on the wrong one.]] },

  { name = "invalid-handle", class = "handle", severity = "error", standard = "2.5.1",
    message = "{argument} of {call} is not a valid {type}",
    labels = { "used here" },
    notes = { "it is a handle of another kind, {actual_type}" },
    help = "check the order of the arguments, and that the variable was set",
    explanation = [[The value was never returned by MPI as a handle of this kind. It is usually a
variable that was not initialised or has been overwritten, or two arguments that changed places.]] },
}

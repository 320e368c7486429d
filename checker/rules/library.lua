-- Faults of a real MPI library, which `mpisim conform` finds: one rule for each area of litmus/.
local function rule(area, class, standard, subject)
  return {
    name = "library-breaks-" .. area, class = class, severity = "error", standard = standard,
    family = "library", message = "with this library, {test} {behaviour}",
    labels = { "the run parts from every allowed one here" },
    notes = { "section {section} of the standard: {promise}" },
    explanation = ([[The fault is in the MPI library, not in a program. `mpisim conform` ran a small,
correct program on it, which tests %s. The run hung, failed, or showed an outcome that
`mpisim explore` does not find among those that the standard allows. The finding names a copy of the
program that needs nothing of mpisim, for the library's makers.]]):format(subject),
  }
end

return {
  rule("finalize", "lifecycle", "11.2", "what MPI_Finalize must do, and in which order"),
  rule("attributes", "attribute", "7.7", "when the callbacks of attributes run"),
  rule("connectedness", "connection", "11.10.4", "how jobs stay connected and how they part"),
  rule("ordering", "unmatched", "3.5", "which receive a message must match"),
  rule("progress", "deadlock", "2.9", "which operations must complete"),
  rule("cancel", "request", "3.8.4", "that a cancel either wins or loses, and returns"),
  rule("buffering", "buffer", "3.6", "when a send may complete, and whose its buffers are"),
  rule("errors", "argument", "9.3", "error handlers, codes and classes"),
}

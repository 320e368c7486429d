-- What other schedules of a run would do.
local labels = {
  "this send to {1} waits for its receive (tag {2}, {3} {3|byte|bytes})",
  "this receive waits for {1}",
  "this collective waits for {1} to enter it",
  "the operation that it waits for starts here",
  "{ranks} {ranks|waits|wait} behind them here",
}

return {
  {
    name = "deadlock-without-buffering", class = "deadlock", severity = "error", standard = "3.5",
    message = "{1} {2} unless a send is buffered",
    labels = labels,
    notes = {
      "this run finished only because the sends were buffered, which MPI does not promise",
      "nor does MPI promise that a rank may leave a {3} before all have entered it",
    },
    help = "use MPI_Sendrecv, or post MPI_Irecv before the send",
    explanation = [[
A standard send may return at once, with its message copied into a buffer, or it may wait until
the matching receive has started. Libraries buffer small messages and stop at a size that differs
from one to the next, so a program that needs buffering works in tests and hangs in production.
mpisim runs with everything buffered, and then works out whether less would have been enough.]],
  },
  {
    name = "deadlock-if-collective-synchronises", class = "deadlock", severity = "error",
    standard = "6.14",
    message = "{1} {2} if a collective synchronises",
    labels = labels,
    notes = {
      "this run finished only because a rank left the collective before all had entered it",
    },
    help = "order the calls so that they would still work if every collective were a barrier",
    explanation = [[
A collective may let a rank go as soon as its own part is done, as the root of a small broadcast
usually is. It may also hold every rank until all have entered. A correct program works either
way, so no rank may need something that another does only after leaving the collective.]],
  },
  {
    name = "output-depends-on-schedule", class = "unmatched", severity = "note", standard = "3.5",
    message = "the program's output depends on the schedule: there are {1} distinct outcomes",
    help = "if that is not intended, name the source of each receive, or order the results first",
    explanation = [[
MPI may match a wildcard receive with any sender's message, and complete requests in any order.
That breaks no rule, but a program whose results depend on it gives different answers on different
days. Each outcome comes with a schedule that `mpisim replay` repeats.]],
  },
}

-- What other schedules of a run would do.
local labels = {
  { sends = "this send to {own_peer} waits for its receive (tag {own_tag}, {own_bytes} {own_bytes|byte|bytes})" },
  { receives = "this receive waits for {own_peer}" },
  { gathers = "this collective waits for {own_peer} to enter it" },
  { started = "the operation that it waits for starts here" },
  { bystander = "{ranks} {ranks|waits|wait} behind them here" },
  { locks = "this waits for a lock that depends on {own_peer}" },
  { reads = "this waits for a value that {own_peer} has yet to write" },
  { waits = "this waits for {own_peer}" },
}

return {
  {
    name = "deadlock-without-buffering", class = "deadlock", severity = "error", standard = "3.5",
    family = "hidden-deadlock",
    message = "{cycle} {verb} unless a send is buffered",
    labels = labels,
    notes = {
      "this run finished only because the sends were buffered, which MPI does not promise",
      "nor does MPI promise that a rank may leave a {collective} before all have entered it",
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
    standard = "6.14", family = "hidden-deadlock",
    message = "{cycle} {verb} if a collective synchronises",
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
    message = "the program's output depends on the schedule: there are {outcomes} distinct outcomes",
    help = "if that is not intended, name the source of each receive, or order the results first",
    explanation = [[
MPI may match a wildcard receive with any sender's message, and complete requests in any order.
That breaks no rule, but a program whose results depend on it gives different answers on different
days. Each outcome comes with a schedule that `mpisim replay` repeats.]],
  },
}

-- What other schedules of a run would do.
local labels = {
  "this send to {1} waits for its receive (tag {2}, {3} {3|byte|bytes})",
  "this receive waits for {1}",
  "this collective waits for {1} to enter it",
  "the operation that it waits for starts here",
  "{ranks} {ranks|waits|wait} behind them here",
  "this waits for a lock that depends on {1}",
  "this waits for a value that {1} has yet to write",
  "this waits for {1}",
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
    name = "deadlock-if-call-waits", class = "deadlock", severity = "error", standard = "2.4.2",
    message = "{ranks} can never go on if these calls wait as long as MPI lets them",
    labels = {
      "{ranks}: waiting for a message from {1} (tag {2})",
      "{ranks}: waiting for {1} to receive {3} bytes (tag {2})",
      "{ranks}: waiting for {1}",
      "{ranks}: already finalizing",
      "{ranks}: the operation was started here",
      "{ranks}: held up behind them, waiting for {1}",
      "{ranks}: gone, after this call",
      "{ranks}: sent a message that does not fit, {4}",
    },
    notes = { "this run finished only because a call returned sooner than MPI promises" },
    help = "do not hold a lock, or rely on a buffer, while waiting for a rank that may need it",
    explanation = [[
MPI_Win_lock_all may take each lock when it is first needed, or take all of them before it returns,
one by one and in any order. A send may wait for its receive, and a collective for every rank. This
run finished, but a second one, in which such calls did wait, hung at the places shown.]],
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

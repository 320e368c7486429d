-- What a program that fails its own check was found to lean on, by running it again.
local together = "at least {others} more {others|call has|calls have} to do the same for it to pass"

return {
  {
    name = "result-used-early", class = "buffer", severity = "error", standard = "3.7.2",
    family = "dependence",
    message = "the program reads the buffer of {call} before the operation is complete",
    labels = { "MPI owns the buffer from here until a later call completes the operation" },
    notes = {
      "the program fails if the data comes {failing}, as in this run, and passes if it comes {passing}",
      together,
    },
    help = "use the buffer only after the wait, flush, unlock or fence; built by mpisim cc --watch-memory, "
      .. "the program shows the line that reads it",
    explanation = [[
A nonblocking receive or collective, or a one-sided fetch, may fill its buffer at any moment until
it is completed. On one host libraries often do so at once, which hides a missing wait. The program
failed its own check, and passed in reruns that differed only in when this buffer was filled.]],
  },
  {
    name = "data-written-late", class = "buffer", severity = "error", standard = "3.7.2",
    family = "dependence",
    message = "the program writes the buffer of {call} after the call, and expects that data to be sent",
    labels = { "MPI may read the buffer from here on" },
    notes = {
      "the program fails if the buffer is read {failing}, as in this run, and passes if it is read {passing}",
      together,
    },
    help = "fill the buffer before the call that starts the operation",
    explanation = [[
A library may read the buffer of a nonblocking or one-sided call at once, and for short data it
does. Long data is often read later, which hides that it was not ready. The program failed its own
check, and passed in reruns that differed only in when this buffer was read.]],
  },
  {
    name = "transfer-assumed-complete", class = "rma", severity = "error", standard = "12.5.4",
    family = "dependence",
    message = "the program passes only if {call} reaches its target {passing}",
    labels = { "this only starts the transfer" },
    notes = { "in this run it got there {failing}, which MPI allows", together },
    help = "flush or close the epoch before the target, or anyone else, relies on the data",
    explanation = [[
A one-sided transfer may take effect as late as the flush, unlock or fence that completes it, and a
message or a barrier can overtake it. In shared memory it is often a plain copy, which hides that.
The program failed its own check, and passed in reruns in which this call waited for its transfer.]],
  },
  {
    name = "depends-on-buffering", class = "buffer", severity = "error", standard = "3.4",
    family = "dependence",
    message = "the program passes only if {call} {passing}",
    labels = { "in this run the send {failing}, which MPI allows too" },
    notes = { together },
    help = "order the ranks explicitly: MPI_Ssend always waits, and a receive can name its source",
    explanation = [[
A standard send may or may not wait for its receive, so its return says nothing about where the
receiver is. The program failed its own check, and passed in reruns in which this send did the other
thing. Some race, between messages or through a file, is decided by that.]],
  },
  {
    name = "depends-on-synchronisation", class = "collective", severity = "error", standard = "6.1",
    family = "dependence",
    message = "the program passes only if {call} {passing}",
    labels = { "in this run it {failing}, which MPI allows too" },
    notes = { together },
    help = "order the ranks explicitly: only MPI_Barrier is sure to wait for all of them",
    explanation = [[
A rank may leave a collective as soon as its own part is done, or only when all have entered. The
program failed its own check, and passed in reruns in which this collective did the other thing.
Some race, between messages or through a file, is decided by that.]],
  },
}

-- Collectives. In a clash between two members, {1} and {2} are their ranks.
return {
  {
    name = "collective-mismatch", class = "collective", severity = "error", standard = "6.1",
    family = "collective-call",
    message = "rank {rank} calls {function} where rank {other_rank} calls {other_function}",
    labels = { "rank {rank} enters {function}",
      { other = "rank {other_rank} enters {other_function}, on the same {object}" } },
    help = "have every member of a {object} make the same collective calls, in the same order",
    help_for = { file = "have every rank that opened the file make the same collective calls on it, in the same order" },
    explanation = [[
Collectives have no tags: the n-th collective call of each member of a communicator is part of the
same operation. Constructors such as MPI_Comm_dup count too, and a blocking collective never matches
its nonblocking form. A real library may hang, or mix up the data of the two calls.]],
  },
  {
    name = "collective-not-entered", class = "collective", severity = "error", standard = "6.1",
    message = "only {entered} of the {members} members of the {object} {entered|calls|call} {call}",
    labels = { "entered by {ranks}", { absent = "{ranks} {ranks|ends|end} without it" } },
    notes = { "the call did not wait for the others, which MPI does not promise" },
    help = "call it on every member, also on those with nothing to send or receive",
    supersedes_here = { "deadlock-without-buffering", "deadlock-if-collective-synchronises",
      "deadlock-if-call-waits" },
    explanation = [[
Every member of a communicator takes part in each of its collectives, even with a count of zero.
A library may let some members leave early, which hides the fault until the data grows or the next
collective pairs up with the wrong call.]],
  },
  {
    name = "collective-root-mismatch", class = "collective", severity = "error", standard = "6.1",
    message = "{call} has root {root} on rank {rank}, but root {other_root} on rank {other_rank}",
    labels = { "rank {rank} passes {root}", { other = "rank {other_rank} passes {other_root}" } },
    help = "pass the same root everywhere; it is a rank in the communicator of the call",
    explanation = [[
All members must name the same root. On an intercommunicator the root passes MPI_ROOT, the rest of
its group passes MPI_PROC_NULL, and the other group passes the root's rank.]],
  },
  {
    name = "collective-op-mismatch", class = "collective", severity = "error", error = "MPI_ERR_OP",
    standard = "6.9.1",
    message = "{call} reduces with {op} on rank {rank}, but with {other_op} on rank {other_rank}",
    labels = { "rank {rank} passes {op}", { other = "rank {other_rank} passes {other_op}" } },
    help = "pass the same operation on every member",
    explanation = [[
Each member applies its own operation to whichever part of the reduction the library gives it, so
with different operations the result depends on the library's algorithm.]],
  },
  {
    name = "collective-count-mismatch", class = "collective", severity = "error",
    error = "MPI_ERR_TRUNCATE", standard = "6.1", family = "collective-data",
    message = "{call} has {data} in {buffer} on rank {rank}, but {other_data} in {other_buffer} on rank {other_rank}",
    labels = { "rank {rank}: {data} in {buffer}",
      { other = "rank {other_rank}: {other_data} in {other_buffer}" } },
    help = "make the amounts equal; a count is for one peer, not for the whole buffer",
    explanation = [[
Unlike a receive, a collective must be told the exact amount of data: what one member sends to
another has to be just what that one expects. Libraries pick their algorithm by size, so members
that disagree may hang or overwrite memory. A gather, scatter or allgather goes on if no block is
longer than its receiver expects.]],
  },
  {
    name = "collective-type-mismatch", class = "type", severity = "error", error = "MPI_ERR_TYPE",
    standard = "6.1", family = "collective-data",
    message = "{call} has {data} in {buffer} on rank {rank}, but {other_data} in {other_buffer} on rank {other_rank}",
    labels = { "rank {rank}: {data} in {buffer}",
      { other = "rank {other_rank}: {other_data} in {other_buffer}" } },
    help = "describe the data by the same sequence of basic types on both sides",
    explanation = [[
The datatypes of two members may lay the data out differently, but they must have the same type
signature. MPI converts between representations of one type, never between types. The call fails only
if the sizes differ too; otherwise the bytes arrive unchanged.]],
  },
  {
    name = "collective-byte-and-typed", class = "type", severity = "warning", standard = "3.3.1",
    family = "collective-data",
    message = "{call} has {data} in {buffer} on rank {rank}, but {other_data} in {other_buffer} on rank {other_rank}",
    labels = { "rank {rank}: {data} in {buffer}",
      { other = "rank {other_rank}: {other_data} in {other_buffer}" } },
    notes = { "libraries accept this as long as all hosts represent the data alike" },
    help = "use MPI_BYTE on both sides, or on neither",
    explanation = [[
MPI_BYTE matches only MPI_BYTE. It turns off the conversion that the typed side asks for.]],
  },
  {
    name = "collective-argument-mismatch", class = "collective", severity = "error",
    error = "MPI_ERR_ARG", standard = "6.1",
    message = "ranks {rank} and {other_rank} pass different values as {argument} of {call}",
    labels = { "the value of rank {rank}", { other = "the value of rank {other_rank}" } },
    help = "compute the argument in the same way on every member",
    explanation = [[
Some arguments of a collective call describe the whole operation, such as the counts of
MPI_Reduce_scatter or the shape of a topology. Every member must pass the same values.]],
  },
  {
    name = "invalid-in-place", class = "argument", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "6.2.1",
    message = "{call} does not take MPI_IN_PLACE as {argument} here",
    labels = { "{argument} is MPI_IN_PLACE" },
    help = "pass a real buffer; where there is a root, only the root may work in place",
    explanation = [[
MPI_IN_PLACE replaces the send buffer, or in a scatter the root's receive buffer. In a gather,
scatter or reduce only the root may pass it. Broadcasts, neighbourhood collectives and
intercommunicators have no in-place form.]],
  },
  {
    name = "collective-blocks-overlap", class = "buffer", severity = "error", standard = "6.5", family = "blocks",
    message = "{call} receives from two peers into the same bytes of {argument}",
    labels = { "the counts and displacements make blocks overlap" },
    help = "start each block at or after the end of the one before it",
    explanation = [[
The blocks of a receive buffer arrive in any order, so no byte may belong to two of them.]],
  },
  {
    name = "scatter-reads-twice", class = "buffer", severity = "warning", standard = "6.6", family = "blocks",
    message = "{call} sends the same bytes of {argument} to two peers",
    labels = { "the counts and displacements make blocks overlap" },
    notes = { "libraries accept this, although the standard forbids it" },
    help = "send the shared part separately, with MPI_Bcast or a halo exchange",
    explanation = [[
A scatter is the inverse of a gather, and the standard holds it to the same rule: no location of the
root's buffer may be used twice.]],
  },
  {
    name = "collective-array-changed", class = "buffer", severity = "error", standard = "6.12",
    message = "{argument} of {call} was changed while the collective could still use it",
    labels = { "MPI may read the array from here on", { noticed = "by now its contents were different" } },
    help = "keep the array alive and unchanged until the request completes, or if persistent is freed",
    explanation = [[
A library need not copy the count and displacement arrays of a nonblocking or persistent collective.
They belong to it just as the buffers do. A local array of a function that has returned is the
usual cause.]],
  },
  {
    name = "done-request-freed", class = "request", severity = "warning", standard = "6.12",
    message = "{call} frees the request of an operation that is done, but was never completed",
    labels = { "the request is still active", { started = "the operation was started here" } },
    notes = { "libraries accept this, because nothing is left to do" },
    help = "call MPI_Wait instead: it returns at once, and frees the request",
    explanation = [[
Only a point-to-point request may be freed while it is active. That of a collective, a transfer or
a file access stays active until a wait or test completes it, even if MPI_Request_get_status or a
flush has shown that the operation is done.]],
  },
  {
    name = "in-place-on-some-ranks", class = "collective", severity = "warning", standard = "6.2.1",
    message = "rank {rank} passes MPI_IN_PLACE to {function}, but rank {other_rank} does not",
    labels = { "rank {rank} works in place", { other = "rank {other_rank} has a send buffer" } },
    notes = { "libraries mostly accept this, but may choose their algorithm by it" },
    help = "pass MPI_IN_PLACE on every rank, or on none",
    explanation = [[
Where a collective has a root, only the root may work in place. An all-gather, all-to-all, all-reduce
or reduce-scatter works in place on all ranks or on none.]],
  },
}

-- Memory that is gone, that was never set, or that several ranks share.
return {
  {
    name = "buffer-already-freed", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.2.2",
    message = "{argument} of {call} is memory that {function} has released",
    labels = { "the memory is gone by now", { freed = "it was released here" } },
    help = "release the memory after its last use; a pointer into a block that has grown is stale",
    explanation = [[
Freed memory often keeps most of its contents for a while, so a send from it seems to work. A receive
into it damages the allocator's own records, and the crash comes much later.]],
  },
  {
    name = "mpi-memory-freed", class = "buffer", severity = "error", standard = "9.2",
    message = "{function} is given memory that {maker} allocated",
    labels = { "this memory is not from malloc", { made = "MPI allocated it here" } },
    help = "MPI_Free_mem releases the memory of MPI_Alloc_mem, and MPI_Win_free that of its window",
    explanation = [[
A library may take its memory from a pool or a shared mapping, of which the C library knows nothing.
Where it does come from malloc, a window's memory is freed twice.]],
  },
  {
    name = "freed-request-buffer-used", class = "buffer", severity = "error", standard = "3.7.3",
    message = "the buffer of {owner} is {action} before the rank can know that its message was received",
    labels = { "{action} {when}", { owned = "MPI owns the buffer from here" },
      { freed = "freeing the request does not complete the send" } },
    help = "keep the request and wait for it, or reuse the buffer only after an answer from the receiver",
    explanation = [[
MPI_Request_free gives up the only direct way to learn that a send is complete. The library may read
the buffer until the message has been received, so the sender must hear of that by other means: a
reply, or a barrier that the receiver enters after its receive.]],
  },
  {
    name = "unset-value-reduced", class = "buffer", severity = "error", standard = "6.9.1",
    message = "{call} reduces a value that was never set",
    labels = { "element {element} of the operand, counted from 0, comes from memory that was never set" },
    notes = { "a second run, in which new memory held zeros, gave it another value" },
    help = "give the variable a value on every rank and every path, and start a sum from zero",
    explanation = [[
A local variable and a block from malloc or allocate start with whatever was there before. That is
often zero in a small test, and something else on another machine. A reduction spreads one such
value to the result of all ranks.]],
  },
  {
    name = "depends-on-unset-memory", class = "buffer", severity = "error",
    message = "{subject} depends on memory that was never set",
    labels = { "such a value is used here" },
    notes = { "in this run, {first}", "when new memory holds zeros, {second}" },
    help = "look for a variable that is set on some ranks only, or the part of a buffer that no message filled",
    explanation = [[
mpisim fills new heap blocks and local variables with a pattern. This program printed something else,
or no longer failed, when they were filled with zeros, and did the same again with the pattern. So
it uses a value that nothing gave it.]],
  },
  {
    name = "shared-window-race", class = "rma", severity = "error", standard = "12.7", family = "shared-window",
    message = "{access} of rank {rank} races with {other_access} of rank {other_rank} in a shared window",
    labels = { "uses bytes {first_byte} to {last_byte} of the part of rank {target}",
      { other = "nothing orders this before or after it" } },
    help = "put MPI_Win_fence between them; or, under MPI_Win_lock_all: MPI_Win_sync, a barrier, MPI_Win_sync",
    explanation = [[
Loads and stores of different ranks to the same bytes, of which one is a store, must be put in order
by a fence, a lock, a message or a collective. MPI_Win_sync alone waits for nobody, and a shared lock
keeps nobody out. A loop that polls a flag is allowed.]],
  },
  {
    name = "shared-window-not-synced", class = "rma", severity = "warning", standard = "12.7",
    family = "shared-window",
    message = "{access} of rank {rank} need not see {other_access} of rank {other_rank} in a shared window",
    labels = { "uses bytes {first_byte} to {last_byte} of the part of rank {target}",
      { other = "this comes first, but the two ranks do not both synchronise the window in between" } },
    help = "call MPI_Win_sync after the store and again before the load, or use MPI_Win_fence",
    explanation = [[
A barrier or a message orders the ranks, but not their memory. The writer must synchronise the
window after its store, and the reader after it has heard from the writer. Most libraries happen to
do so inside a barrier; a processor that reorders stores may show the old value where they do not.]],
  },
  {
    name = "rma-spin-without-progress", class = "rma", severity = "error", standard = "12.7.3",
    message = "a loop waits for a transfer into the window, and never calls MPI",
    labels = { "this load is repeated until the value changes", { exposed = "the memory was exposed here" } },
    notes = { "mpisim let the transfer arrive, so that the run could go on" },
    help = "call MPI_Win_sync, and a call that makes progress such as MPI_Iprobe, in the loop",
    supersedes_here = { "rma-flag-polled", "rma-local-conflict" },
    explanation = [[
MPI promises progress only to a process that is inside an MPI call. A library without a progress
thread or hardware support applies a put when its target next calls MPI, which this loop never does.
The program works over shared memory, and hangs over TCP.]],
  },
}

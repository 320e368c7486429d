-- The memory that a program hands to MPI.
return {
  {
    name = "null-buffer", class = "argument", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.2.2",
    message = "{call} was given a null pointer as {1}, for {2} {3}",
    labels = { "{1} is null here" },
    help = "pass the address of the data, and check that its allocation succeeded",
    explanation = [[
A buffer may be null only if it holds no data, or if it is MPI_BOTTOM and its datatype is built
from absolute addresses.]],
  },
  {
    name = "receive-type-overlaps", class = "buffer", severity = "error", standard = "5.1.11",
    message = "{call} receives into some bytes of {1} twice",
    labels = { "entries of the datatype ({2}) overlap" },
    help = "check the datatype's strides, displacements and extent against its block lengths",
    explanation = [[
A send may read a byte twice, but a receive may not name one twice: which value stays would depend
on the order in which the library unpacks. This holds even if the message is too short to reach
the overlap.]],
  },
  {
    name = "buffer-in-use", class = "buffer", severity = "error", standard = "3.7.2",
    message = "{1} of {call} overlaps the {2} buffer of a pending {3}",
    labels = { "the same bytes are used here", "MPI owns them from here until the request completes" },
    help = "complete the earlier request first, or give each operation memory of its own",
    supersedes_here = { "buffer-changed" },
    explanation = [[
From the start of a nonblocking operation until a wait or test completes it, the library may read
its send buffer and write its receive buffer at any moment. Several sends may share bytes, and
datatypes may interleave, but a byte that one operation writes belongs to that one alone.]],
  },
  {
    name = "buffers-overlap", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "2.3",
    message = "the send and receive buffers of {call} overlap",
    labels = { "the same bytes are both read and written" },
    help = "use MPI_IN_PLACE in a collective, MPI_Sendrecv_replace for an exchange, or a second buffer",
    explanation = [[
An argument that a call writes may not alias any other argument. The library is free to write the
first results before it has read the last of the input.]],
  },
  {
    name = "buffer-changed", class = "buffer", severity = "error", standard = "3.7.2",
    message = "the {1} buffer of {call} was changed before its request completed",
    labels = { "MPI owns the buffer from here", "by now its contents were different" },
    help = "leave the buffer alone until the request completes; --watch-memory shows the line that writes it",
    explanation = [[
A nonblocking call only starts an operation. A library may read the send buffer as late as the wait
or test that completes it, and so send the new values; it may fill the receive buffer as early as
the start, and so lose to the program's write. Short messages are often copied at once, which hides
the fault until they grow.]],
  },
}

-- The memory that a program hands to MPI.
return {
  {
    name = "null-buffer", class = "argument", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.2.2",
    message = "{call} was given a null pointer as {argument}, for {items} {datatype}",
    labels = { "{argument} is null here" },
    help = "pass the address of the data, and check that its allocation succeeded",
    explanation = [[
A buffer may be null only if it holds no data, or if it is MPI_BOTTOM and its datatype is built
from absolute addresses.]],
  },
  {
    name = "receive-type-overlaps", class = "buffer", severity = "error", standard = "5.1.11",
    message = "{call} receives into some bytes of {argument} twice",
    labels = { "entries of the datatype ({datatype}) overlap" },
    help = "check the datatype's strides, displacements and extent against its block lengths",
    explanation = [[
A send may read a byte twice, but a receive may not name one twice: which value stays would depend
on the order in which the library unpacks. This holds even if the message is too short to reach
the overlap.]],
  },
  {
    name = "buffer-in-use", class = "buffer", severity = "error", standard = "3.7.2",
    message = "{argument} of {call} overlaps the {role} of a pending {owner}",
    labels = { "the same bytes are used here", { owned = "MPI owns them from here until the request completes" } },
    help = "complete the earlier request first, or give each operation memory of its own",
    supersedes_here = { "buffer-changed" },
    help_for = {
      python = "wait for the earlier request first, or give each operation an array of its own; the "
        .. "memory of an array whose request was dropped goes to the next one",
    },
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
    name = "buffer-changed", class = "buffer", severity = "error", standard = "3.7.2", family = "lost-buffer",
    message = "the {role} of {call} was changed before its request completed",
    labels = { "MPI owns the buffer from here", { noticed = "by now its contents were different" } },
    help = "leave the buffer alone until the request completes; --watch-memory shows the line that writes it",
    help_for = {
      python = "keep the request, and leave the array alone until Wait has returned; the memory of "
        .. "an array that nothing refers to goes to the next one",
      lua = "leave the buffer alone until the request completes",
    },
    explanation = [[
A nonblocking call only starts an operation. A library may read the send buffer as late as the wait
or test that completes it, and so send the new values; it may fill the receive buffer as early as
the start, and so lose to the program's write. Short messages are often copied at once, which hides
the fault until they grow.]],
  },
  {
    name = "buffer-accessed", class = "buffer", severity = "error", standard = "3.7.2", family = "intrusion",
    message = "the {role} of a pending {owner} is {action}",
    labels = { "{action} here", { owned = "MPI owns the buffer from here until the operation completes" } },
    help = "move the access after the call that completes the operation, or use a second buffer",
    supersedes_here = { "buffer-changed" },
    explanation = [[
A receive buffer holds nothing of use until its request is complete, so it may be neither read nor
written. A send buffer may be read, but not written. The same holds for the origin buffer of a
one-sided call until its epoch is closed or flushed. This rule needs --watch-memory, which is the
default for a source file that is given directly.]],
  },
  {
    name = "buffer-freed", class = "buffer", severity = "error", standard = "3.7.2", family = "intrusion",
    message = "{action} releases the {role} of {owner} while MPI still owns it",
    labels = { "the memory is released here", { owned = "MPI owns it from here" } },
    help = "complete the request or detach the buffer first",
    help_for = {
      fortran = "complete the request or detach the buffer first, and pass contiguous memory: "
        .. "the copy of an array section is freed when the call returns",
      python = "keep the request, or the buffer itself, until the operation is complete: Python frees "
        .. "memory that nothing refers to",
    },
    supersedes_here = { "buffer-accessed", "buffer-changed" },
    explanation = [[
The library keeps only the address of a buffer. Once the memory is freed it may be handed out again,
and the library then sends, or overwrites, somebody else's data. In Fortran this happens unseen when
an array section that is not contiguous is passed to a routine that starts a nonblocking call.]],
  },
  {
    name = "buffer-out-of-scope", class = "buffer", severity = "error", standard = "3.7.2", family = "lost-buffer",
    message = "the {role} of {call} is a local variable of a function that has returned",
    labels = { "MPI is given the variable here", { noticed = "and still owns it here" } },
    help = "complete the operation before the function returns, or allocate the buffer",
    explanation = [[
A local variable ends with its function, and the next call reuses its bytes. A library that reads
them later sends garbage, and one that writes them damages the stack.]],
  },
  {
    name = "buffer-too-small", class = "buffer", severity = "error", standard = "3.2.2", family = "room",
    message = "{argument} of {call} has room for {room} {room|byte|bytes}, but {items} {datatype} {items|needs|need} {bytes}",
    labels = { "MPI may touch all {bytes} bytes" },
    notes = { "the buffer lies in the variable {variable}", "the buffer lies in a heap block of {block_bytes} {block_bytes|byte|bytes}" },
    help = "a count is in elements of the datatype, not in bytes; a gather needs that count from every rank",
    supersedes_here = { "buffer-in-use", "buffers-overlap", "buffer-changed", "buffer-accessed",
      "receive-count-too-large" },
    explanation = [[
A buffer is `count` elements of the datatype, and all of them must exist; in a receive, all that
the message fills. The sizes come from the allocator for heap blocks, and from the symbols and debug
information for variables.]],
  },
  {
    name = "receive-count-too-large", class = "buffer", severity = "warning", standard = "3.2.4", family = "room",
    message = "{argument} of {call} has room for {room} {room|byte|bytes}, but its count allows a message of {items} {datatype}",
    labels = { "a longer message could fill {bytes} bytes" },
    notes = { "the buffer lies in the variable {variable}", "the buffer lies in a heap block of {block_bytes} {block_bytes|byte|bytes}" },
    help = "give the number of elements that the buffer has, so that MPI refuses a longer message",
    explanation = [[
A receive changes only the bytes that its message fills, so this is correct for as long as every
message fits. But the count is all that MPI knows of the buffer: a longer message overwrites what
lies behind it, with no MPI_ERR_TRUNCATE. That is reported as buffer-too-small.]],
  },
  {
    name = "argument-too-small", class = "buffer", severity = "error", standard = "2.5.3",
    message = "{argument} of {call} has room for {room} {room|byte|bytes}, but the call needs {bytes}",
    labels = { "MPI may touch all {bytes} bytes" },
    notes = { "it lies in the variable {variable}" },
    help = "an array needs an element for each request or rank, and an attribute is a pointer",
    help_for = {
      fortran = "an array needs an element for each request or rank, a status has MPI_STATUS_SIZE "
        .. "elements, and sizes and offsets have wider kinds",
    },
    explanation = [[
MPI cannot see how long an argument is, and reads or writes as much as the call describes. A status
that is too small overwrites the variables beside it, so the harm shows somewhere else: a loop
counter or a rank changes after a receive.]],
  },
  {
    name = "buffer-is-pointer", class = "buffer", severity = "error", standard = "3.2.2",
    message = "{call} was given {expression} as {argument}, where there is a pointer and no {datatype}",
    labels = { "MPI uses the pointer itself, not what it points to" },
    help = "pass p, not &p; rows that were allocated one by one need a message each, or one block",
    supersedes_here = { "buffer-in-use", "buffers-overlap", "buffer-changed", "buffer-accessed",
      "buffer-too-small" },
    explanation = [[
A buffer argument is a void pointer, so the compiler accepts the address of a pointer as readily as
the pointer. MPI then sends the bytes of an address, or overwrites them.]],
  },
  {
    name = "buffer-not-mapped", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.2.2", family = "room",
    message = "{argument} of {call} does not point to memory that holds {items} {datatype}",
    labels = { "the process has no memory at the start or at the end of this buffer" },
    help = "look for a pointer that was never set or was freed, or for a value passed in place of its address",
    help_for = {
      fortran = "look for an array that is not allocated, or a count that is larger than the array",
      python = "check the count and datatype against the array, and that its memory is still there",
    },
    explanation = [[
The library would crash on this buffer, perhaps only in a later call or for a longer message.]],
  },
  {
    name = "displacement-outside-buffer", class = "buffer", severity = "error",
    error = "MPI_ERR_BUFFER", standard = "3.2.2",
    message = "{argument} is {value}, which puts data of {call} outside {buffer}",
    labels = { "{buffer} is displaced by {argument} here", { made = "{argument} is {value} here" } },
    notes = { "it would fit if it counted bytes, but it counts elements of {unit}" },
    may_wrap = "value",
    help = "check how it is computed; past 2147483647 it needs MPI_Aint or MPI_Count, a call whose "
      .. "name ends in _c, or a larger datatype to count in",
    help_for = {
      fortran = "check how it is computed; past 2147483647 it needs MPI_ADDRESS_KIND and the "
        .. "large-count calls of mpi_f08, or a larger datatype to count in",
      python = "check how it is computed: past 2147483647 an int32 array wraps round, so use int64, "
        .. "or a larger datatype to count in",
    },
    explanation = [[
A displacement may be negative, but the data that it leads to must belong to the program. The
displacements of collectives and of most datatypes are ints, and a running sum or a product passes
their limit at 2 GiB if it counts bytes. It then turns negative, long after the small tests passed.]],
  },
  {
    name = "buffer-type-differs", class = "type", severity = "error", standard = "3.3.1", family = "buffer-type",
    message = "{call} describes {variable}, which holds {declared}, as {given}",
    labels = { "{argument} and its datatype do not agree" },
    help = "use the datatype that belongs to the variable's type, or MPI_BYTE on both sides for raw bytes",
    supersedes_here = { "buffer-too-small", "receive-count-too-large", "buffer-in-use", "buffers-overlap" },
    explanation = [[
MPI does not convert between types: it takes the bytes of the buffer to be what the datatype says.
The type of each variable must therefore match the datatype, or the values come out as nonsense.
Character arrays and unions may hold anything; a struct is judged only against a struct datatype.]],
  },
  {
    name = "buffer-type-loose", class = "type", severity = "warning", standard = "3.3.1", family = "buffer-type",
    message = "{call} describes {variable}, which holds {declared}, as {given}",
    labels = { "{argument} and its datatype differ in sign, or the buffer ends inside a value" },
    help = "use the datatype that belongs to the variable's type",
    explanation = [[
The type of each variable must match the datatype. Libraries accept a signed type for an unsigned
variable and the reverse, and small values survive; but MPI_MIN and MPI_MAX compare wrongly as soon
as the top bit is set. Whole values that are sent as characters are not reported.]],
  },
  {
    name = "no-send-buffer", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.6",
    message = "{call} needs an attached buffer, and there is none",
    labels = { "no buffer is attached at this point" },
    help = "call MPI_Buffer_attach first, with MPI_BUFFER_AUTOMATIC to leave the size to the library",
    explanation = [[
A buffered send copies its message into memory that the program has attached to the communicator,
the session or the process. Some libraries send a short message without it, and fail on a longer
one. Only a buffer that is attached can be flushed or detached.]],
  },
  {
    name = "second-send-buffer", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.6",
    message = "{call} attaches a buffer where there is one already",
    labels = { "the second buffer", { attached = "the first is still attached" } },
    help = "detach the first buffer; a library can attach its own to its communicator",
    explanation = [[
A process, a session and a communicator can each have one buffer for buffered sends at a time.]],
  },
  {
    name = "send-buffer-full", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "3.6.1",
    message = "{call} needs {bytes} bytes of the attached buffer, but only {room} of its {size} are sure to be free",
    labels = { "the message takes its packed size and MPI_BSEND_OVERHEAD ({overhead})",
      { attached = "the buffer is attached here" } },
    notes = { "{pending} earlier {pending|message is|messages are} not known to have been received" },
    help = "attach room for all the messages that can be under way at once, or use MPI_BUFFER_AUTOMATIC",
    explanation = [[
A buffered send never waits, so it fails if its message does not fit. By the standard's model, each
message takes its packed size plus MPI_BSEND_OVERHEAD, and may keep that space until it and all
older ones have been received. A library that passes short messages on at once hides the fault.]],
  },
  {
    name = "struct-layout-differs", class = "type", severity = "error",
    standard = "5.1.2",
    message = "the datatype in {call} has an {given} at byte {offset} of {variable}, where the struct has none",
    labels = { "the datatype does not describe this struct" },
    notes = { "that byte is in the member {member}, which holds {declared}" },
    help = "take displacements from offsetof, and set the extent to sizeof with "
      .. "MPI_Type_create_resized",
    explanation = [[
A struct datatype must give each member's own type and displacement. Compilers put padding
between members, so a sum of sizes is not a displacement. For an array of structs, the
datatype's extent must also be the size of the struct.]],
  },
}

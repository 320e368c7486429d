-- One-sided communication: windows, their memory, and the arguments of transfers.
return {
  {
    name = "invalid-memory-size", class = "argument", severity = "error", error = "MPI_ERR_SIZE",
    standard = "12.2.1",
    message = "{call} was given size {size}",
    labels = { "a size in bytes cannot be negative" },
    help = "compute the size as an MPI_Aint, so that it does not overflow; 0 is allowed",
    explanation = [[
The size of a window, of attached memory or of an allocation is a number of bytes, from zero up.]],
  },
  {
    name = "memory-exhausted", class = "argument", severity = "error", error = "MPI_ERR_NO_MEM",
    standard = "9.2",
    message = "{call} cannot allocate {size} bytes",
    labels = { "the system refused this much memory" },
    help = "check how the size is computed; all ranks of a simulated run share one machine",
    explanation = [[
When memory runs out, MPI_Alloc_mem raises an error, and so does the allocation of a window in all
its members. It is fatal, since the program has set no other error handler.]],
  },
  {
    name = "memory-not-allocated", class = "argument", severity = "error", error = "MPI_ERR_BASE",
    standard = "9.2",
    message = "{call} was given memory that MPI_Alloc_mem did not allocate, or that is already freed",
    labels = { "this is no live block from MPI_Alloc_mem" },
    help = "pass the very pointer that MPI_Alloc_mem returned; MPI_Win_free frees a window's own memory",
    explanation = [[
A library may take the memory of MPI_Alloc_mem from a pool of its own, so it cannot be mixed with
malloc and free.]],
  },
  {
    name = "rma-invalid-unit", class = "argument", severity = "error", error = "MPI_ERR_DISP",
    standard = "12.2.1",
    message = "{call} was given disp_unit {unit}",
    labels = { "the unit must be positive" },
    help = "pass 1 to count displacements in bytes, or the size of an element to count in elements",
    explanation = [[
Each displacement into a window is multiplied by the unit that the target gave.]],
  },
  {
    name = "rma-base-not-mapped", class = "argument", severity = "error", error = "MPI_ERR_BASE",
    standard = "12.2.1",
    message = "the {size} bytes that {call} is to expose are not all memory of this process",
    labels = { "base and size reach outside the address space" },
    help = "allocate the memory first, or let MPI_Win_allocate do it",
    explanation = [[
A window is made over memory that exists. Many libraries register it with the network at once.]],
  },
  {
    name = "window-memory-freed", class = "buffer", severity = "note", standard = "12.2.5",
    message = "{function} releases memory that is still part of a window",
    labels = { "the memory is released here", { exposed = "it was exposed here" } },
    notes = { "a transfer that reaches it from here on is an error, and is reported as one" },
    help = "free the window, or detach the memory, first",
    explanation = [[
The standard promises that window memory may be freed once MPI_Win_free or MPI_Win_detach has
returned. Freeing it earlier works only if the program knows that no transfer can still reach it.]],
  },
  {
    name = "rma-wrong-flavor", class = "rma", severity = "error", error = "MPI_ERR_RMA_FLAVOR",
    standard = "12.2.4",
    message = "{call} cannot be used on this kind of window",
    labels = { "used here", { made = "the window was made here" } },
    help = "attach and detach only in a window from MPI_Win_create_dynamic, and query only the others",
    explanation = [[
A dynamic window starts empty and gets its memory by MPI_Win_attach. Every other window has one
fixed block for each member, which MPI_Win_shared_query describes.]],
  },
  {
    name = "rma-attached-twice", class = "rma", severity = "error", error = "MPI_ERR_RMA_ATTACH",
    standard = "12.2.4",
    message = "{call} attaches memory that is already part of the window",
    labels = { "attached again here", { attached = "some of it was attached here" } },
    help = "detach the earlier region first, also before its memory is freed and used again",
    explanation = [[
The regions of one dynamic window may not overlap.]],
  },
  {
    name = "rma-detach-unknown", class = "rma", severity = "error", error = "MPI_ERR_RMA_RANGE",
    standard = "12.2.4",
    message = "{call} was given an address at which no attached region begins",
    labels = { "nothing is attached here" },
    help = "pass the same base as to MPI_Win_attach, once",
    explanation = [[
A region is detached as a whole, by the address at which it was attached.]],
  },
  {
    name = "rma-not-attached", class = "rma", severity = "error", error = "MPI_ERR_RMA_RANGE",
    standard = "12.2.4",
    message = "{call} reaches memory that rank {target} has not attached to the window, or has freed",
    labels = { "the target bytes are not all attached" },
    help = "use an address from the target's MPI_Get_address, after the target has attached it",
    explanation = [[
In a dynamic window a displacement is an address in the target. The program itself must make sure
that the attach comes before the access, and the detach after its completion.]],
  },
  {
    name = "rma-out-of-bounds", class = "rma", severity = "error", error = "MPI_ERR_RMA_RANGE",
    standard = "12.3.1",
    message = "{call} reaches outside the window of rank {target}, which has {size} {size|byte|bytes}",
    labels = { "{bytes} {bytes|byte|bytes} at displacement {displacement}, in units of {unit}" },
    help = "keep the target buffer inside the window; displacements count in the target's disp_unit",
    notes = { "the target's datatype begins at byte {start}, which is what a 32-bit int makes of {start^}" },
    may_wrap = "displacement",
    explanation = [[
The target buffer begins at the window's base plus target_disp times the target's unit, and all of
it must lie in the window. Few libraries check, so the access lands in other data.]],
  },
  {
    name = "rma-target-memory-gone", class = "rma", severity = "error", error = "MPI_ERR_RMA_RANGE",
    standard = "12.2.5",
    message = "{call} reaches window memory that rank {target} no longer has, or cannot write",
    labels = { "the access fails at the target" },
    help = "keep a window's memory, and its process, alive until MPI_Win_free returns",
    explanation = [[
Other ranks may access a window until MPI_Win_free, which waits for all of them.]],
  },
  {
    name = "rma-truncation", class = "type", severity = "error", error = "MPI_ERR_TRUNCATE",
    standard = "12.3.1", family = "rma-data",
    message = "{call} moves {sent} from the {from} buffer, but the {to} buffer holds only {received}",
    labels = { "the counts and datatypes of the two sides disagree" },
    help = "give both sides the same amount of data",
    explanation = [[
A transfer behaves like a send and a matching receive whose arguments the origin supplies. The data
must fit the side that receives it.]],
  },
  {
    name = "rma-type-mismatch", class = "type", severity = "error", standard = "12.3.1", family = "rma-data",
    message = "{call} moves {sent} from the {from} buffer into {received} in the {to} buffer",
    labels = { "the type signatures of the two sides differ" },
    help = "describe both sides by the same sequence of basic types",
    explanation = [[
A transfer behaves like a send and a matching receive, so its two datatypes may differ in layout but
not in the basic types that they list.]],
  },
  {
    name = "rma-byte-and-typed", class = "type", severity = "warning", standard = "3.3.1", family = "rma-data",
    message = "{call} moves {sent} from the {from} buffer into {received} in the {to} buffer",
    labels = { "only one side is MPI_BYTE" },
    notes = { "libraries accept this as long as all hosts represent the data alike" },
    help = "use MPI_BYTE on both sides, or on neither",
    explanation = [[
MPI_BYTE matches only MPI_BYTE. It turns off the conversion that the typed side asks for.]],
  },
  {
    name = "rma-invalid-atomic-type", class = "argument", severity = "error", error = "MPI_ERR_TYPE",
    standard = "12.3.4",
    message = "{call} cannot work on {datatype}",
    labels = { "this datatype is not allowed" },
    help = "use MPI_Get_accumulate for a derived datatype, and compare only integers",
    explanation = [[
MPI_Fetch_and_op takes one element of a predefined datatype. MPI_Compare_and_swap takes only an
integer, a logical or a byte. These are what network hardware can update atomically.]],
  },
}

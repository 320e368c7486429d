-- What the kind of a parameter settles.
return {
  {
    name = "negative-count", class = "argument", severity = "error", error = "MPI_ERR_COUNT",
    standard = "3.2.2", family = "sign",
    message = "{call} was given the negative {argument} {value}",
    labels = { "{argument} is {value} here" },
    help = "check the arithmetic that gives it: a product may have overflowed an int",
    may_wrap = "value",
    explanation = [[
A count is a number of elements, and may be 0 but not less. A large size that was computed in an
int often turns negative; the functions whose names end in _c take an MPI_Count instead.]],
  },
  {
    name = "negative-length", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "2.5.2", family = "sign",
    message = "{call} was given {value} as {argument}, which cannot be negative",
    labels = { "{argument} is {value} here" },
    may_wrap = "value",
    explanation = [[
The length of an array or a block, and a number of dimensions, may be 0 but not less.]],
  },
  {
    name = "invalid-rank", class = "argument", severity = "error", error = "MPI_ERR_RANK",
    standard = "3.2.3", family = "rank",
    message = "{call} was given {rank} as {argument}, but the ranks run from 0 to {highest}",
    labels = { "{argument} is {rank} here" },
    notes = { "{rank} is {constant}, which this argument does not accept" },
    help = "at the edge of a domain, name MPI_PROC_NULL as the neighbour that is not there",
    explanation = [[
A rank numbers a process within one communicator, group or window, from 0 to its size minus 1. On
an intercommunicator it numbers the remote group. Only a receive or a probe may use
MPI_ANY_SOURCE.]],
  },
  {
    name = "invalid-root", class = "argument", severity = "error", error = "MPI_ERR_ROOT",
    standard = "6.2", family = "rank",
    message = "{call} was given {rank} as {argument}, but the ranks run from 0 to {highest}",
    labels = { "{argument} is {rank} here" },
    notes = { "{rank} is {constant}, which cannot be a root on this communicator" },
    explanation = [[
The root of a collective is a rank of its communicator. Only on an intercommunicator does the root
itself pass MPI_ROOT, and the rest of its group MPI_PROC_NULL.]],
  },
  {
    name = "invalid-tag", class = "argument", severity = "error", error = "MPI_ERR_TAG",
    standard = "3.2.3",
    message = "{call} was given {tag} as {argument}, but tags run from 0 to {highest}",
    labels = { "{argument} is {tag} here" },
    notes = { "{tag} is {constant}, which only a receive or a probe accepts" },
    help = "the MPI_TAG_UB attribute of MPI_COMM_WORLD gives the largest tag",
    explanation = [[
A tag is a number from 0 to the library's MPI_TAG_UB, which differs between libraries and between
networks. Only a receive or a probe may use MPI_ANY_TAG.]],
  },
  {
    name = "tag-not-portable", class = "argument", severity = "note",
    standard = "3.2.3",
    message = "{call} uses tag {tag}, and MPI promises only the tags up to 32767",
    labels = { "the first such tag is used here" },
    help = "keep tags within 32767, or within the MPI_TAG_UB attribute of MPI_COMM_WORLD",
    explanation = [[
Most libraries accept far larger tags, but some networks leave few bits for them. A program that
makes its tags from ranks or step numbers can pass every small test and fail on a large machine.]],
  },
  {
    name = "null-pointer", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "2.3",
    message = "{call} was given a null pointer as {argument}",
    labels = { "{argument} is null here" },
    explanation = [[
MPI reads or writes through this argument, so it must point to something, even if the program does
not want the result. Only a status may be left out, with MPI_STATUS_IGNORE.]],
  },
  {
    name = "datatype-not-committed", class = "handle", severity = "error", error = "MPI_ERR_TYPE",
    standard = "5.1.9",
    message = "{call} was given a {argument} that has not been committed",
    labels = { "the datatype is used here", { made = "it was made here" } },
    help = "call MPI_Type_commit after making the datatype",
    explanation = [[
A derived datatype may be used to build others at once, but must be committed before it describes
data in a transfer. That is when a library prepares its means of packing it.]],
  },
  {
    name = "removed-function", class = "argument", severity = "warning",
    standard = "17.1",
    message = "{call} was removed from the standard in MPI 3.0",
    labels = { "it is called here" },
    help = "use {replacement}",
    explanation = [[
Ten functions of MPI-1 were replaced in MPI 2.0 and removed in 3.0. They work here, but Open MPI
refuses to compile a program that uses them, and the standard ABI does not have them.]],
  },
  {
    name = "accidental-wildcard", class = "argument", severity = "warning",
    standard = "3.2.4",
    message = "{call} was given -1 as source, but the program never names MPI_ANY_SOURCE",
    labels = { "-1 is no rank" },
    help = "write MPI_PROC_NULL for a neighbour that is not there, or MPI_ANY_SOURCE for any rank",
    explanation = [[
The source -1 usually comes from rank - 1 on rank 0. It happens to be MPI_ANY_SOURCE in the
standard ABI and in Open MPI, where the receive takes any message, and MPI_PROC_NULL in MPICH,
where it takes none.]],
  },
}

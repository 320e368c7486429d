-- Faults that only a Fortran program can have.
return {
  {
    name = "missing-ierror", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    family = "binding", standard = "2.6.2",
    message = "{call} was called with an argument missing: there is no IERROR to set",
    labels = { "the last argument must be an INTEGER variable" },
    help = "add IERROR, or `use mpi` in place of mpif.h, so that the compiler checks every call",
    explanation = [[
In mpif.h and the mpi module, a routine returns its error code in a last argument that C does not
have. With mpif.h the compiler cannot see that it is missing, and the library writes the code
through whatever is in its place. The program then crashes, or one of its variables becomes 0.]],
  },
  {
    name = "section-is-copied", class = "buffer", severity = "error", family = "binding", standard = "19.1.12",
    message = "{call} keeps its buffer, but was given an array section that is not contiguous",
    labels = { "the compiler passes a temporary copy, and frees it when the call returns" },
    help = "pass a contiguous array, or the section's first element with a vector datatype; "
      .. "mpi_f08 accepts sections in all but windows and attached buffers",
    supersedes_here = { "buffer-in-use", "buffer-changed", "buffer-accessed" },
    explanation = [[
With mpif.h and the mpi module, a section such as A(1, :) is copied before a call and copied back
after it. A nonblocking or one-sided operation goes on using the copy when it has gone, so the
data that it sends is garbage, and the data that it receives never reaches the array.]],
  },
  {
    name = "section-too-small", class = "buffer", severity = "error", error = "MPI_ERR_BUFFER",
    standard = "19.1.2",
    message = "{call} uses {items} {datatype}, which reach outside an array section of {room} bytes",
    labels = { "the section is passed here" },
    help = "give the number of elements in the section, not in the array",
    explanation = [[
The count and the datatype describe the section's elements as if they had been copied into a
contiguous array. They must fit within that array; the gaps between the elements do not count.]],
  },
}

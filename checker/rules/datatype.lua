-- Datatypes, packing and reduction operations.
return {
  {
    name = "empty-subarray", class = "argument", severity = "warning", standard = "5.1.3",
    message = "{call} was given a subsize of 0 in dimension {dimension}",
    labels = { "the subarray is empty" },
    help = "on a rank that has no share of the array, use a count of 0 instead",
    explanation = [[
The standard asks for at least one element in each dimension of a subarray. Some libraries make an
empty datatype instead, and others refuse the call.]],
  },
  {
    name = "darray-grid-mismatch", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "5.1.4",
    message = "the process grid of {call} has {places} {places|place|places}, but size is {size}",
    labels = { "array_of_psizes multiplies to {places}" },
    help = "let MPI_Dims_create choose array_of_psizes",
    explanation = [[
A distributed array is shared out over a grid with exactly one place for each process, so the
product of the grid's dimensions must equal the size of the group.]],
  },
  {
    name = "datatype-too-large", class = "argument", severity = "error", error = "MPI_ERR_COUNT",
    standard = "5.1",
    message = "{call} describes more bytes than an MPI_Count can hold",
    labels = { "a size or a bound overflows here" },
    help = "look for a count, stride or displacement that was never set",
    explanation = [[
The size, bounds and extent of a datatype must each fit in 64 bits. No real memory is that large,
so the cause is nearly always a wrong argument.]],
  },
  {
    name = "no-such-fortran-kind", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "19.1.9",
    message = "no Fortran kind fits the arguments of {call}",
    labels = { "no kind is selected" },
    notes = { "the precision asked for is {precision}", "the range asked for is {range}" },
    help = "pass the values that the variable's SELECTED_REAL_KIND or SELECTED_INT_KIND was given",
    explanation = [[
These calls select a type as Fortran does, by decimal precision and exponent range. At least one of
the two must be given, and the compiler must have a kind that reaches them.]],
  },
  {
    name = "no-datatype-of-size", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "19.1.9",
    message = "{call} knows no type of this class with {size} {size|byte|bytes}",
    labels = { "size is {size}" },
    help = "pass the size of the variable in bytes, not its kind or its size in bits",
    explanation = [[
MPI_Type_match_size returns one of the sized Fortran types, such as MPI_REAL8. It is erroneous to
ask for a size that the compiler does not have.]],
  },
  {
    name = "named-datatype-decoded", class = "handle", severity = "error", error = "MPI_ERR_TYPE",
    standard = "5.1.13",
    message = "{call} was given {datatype}, which has no contents",
    labels = { "{datatype} is a named datatype" },
    help = "stop decoding when MPI_Type_get_envelope gives MPI_COMBINER_NAMED",
    explanation = [[
MPI_Type_get_contents returns the arguments of the constructor that made a datatype. A named,
predefined one was made by none.]],
  },
  {
    name = "large-datatype-decoded", class = "handle", severity = "error", error = "MPI_ERR_TYPE",
    standard = "5.1.13",
    message = "{call} cannot decode a datatype that was made by {constructor}_c",
    labels = { "this form has no array for large counts" },
    help = "call {call}_c, which decodes every datatype",
    explanation = [[
The arguments of a large-count constructor come back in an array of MPI_Count, whatever their
values. Only the large-count forms of the decoding calls have that array.]],
  },
  {
    name = "contents-do-not-fit", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "5.1.13",
    message = "{argument} of {call} has room for {room} {room|item|items}, but the datatype has {needed}",
    labels = { "{argument} is too short" },
    help = "size the arrays by what MPI_Type_get_envelope returns",
    explanation = [[
Each array must be at least as long as MPI_Type_get_envelope says for the same datatype.]],
  },
  {
    name = "unpack-type-mismatch", class = "type", severity = "warning", standard = "5.2",
    message = "the buffer is unpacked as {unpacked}, but other types were packed ({first_packed} first)",
    labels = { "the last of those is unpacked here", { packed = "the packed bytes come from here" } },
    help = "unpack the same sequence of basic types as was packed; the calls may divide it differently",
    explanation = [[
A packed buffer is like a message: the calls of MPI_Unpack on it must together have the type
signature of the calls of MPI_Pack that filled it. Otherwise the bytes of one type are read as another.
No MPI notices. Nor can mpisim tell if the program has itself put the very same bytes there anew.]],
  },
  {
    name = "pack-out-of-bounds", class = "buffer", severity = "error", error = "MPI_ERR_TRUNCATE",
    standard = "5.2",
    message = "{call} needs {bytes} {bytes|byte|bytes} from position {position} of {argument}, which has {size}",
    labels = { "this does not lie inside {argument}" },
    help = "start position at 0, size the buffer with MPI_Pack_size, and unpack just what was packed",
    explanation = [[
Packing and unpacking move a position through a buffer whose size the program states. Each call must
fit between that position and the end.]],
  },
  {
    name = "unknown-data-representation", class = "argument", severity = "error",
    error = "MPI_ERR_UNSUPPORTED_DATAREP", standard = "14.5",
    message = "{call} does not know the data representation \"{datarep}\"",
    labels = { "datarep is \"{datarep}\"" },
    help = "check the spelling: the names are in lower case",
    explanation = [[
A file view takes "native", "internal", "external32", or a name that this process has given to
MPI_Register_datarep. The external packing calls take only "external32".]],
  },
  {
    name = "op-not-allowed", class = "argument", severity = "error", error = "MPI_ERR_OP",
    standard = "12.3.4",
    message = "{call} cannot use {op}",
    labels = { "op is {op}" },
    explanation = [[
MPI_REPLACE is only for the one-sided accumulate calls, and MPI_NO_OP only for those of them that
fetch. Those calls in turn take no user-defined operation, because the target would have to run it.]],
  },
  {
    name = "communication-in-op", class = "collective", severity = "error", standard = "6.9.5",
    message = "{call} is called inside the function of a user-defined operation",
    labels = { "a reduction function may not communicate" },
    help = "exchange what the function needs before the reduction; it may call only MPI_Abort",
    explanation = [[
The library calls a reduction function on whichever ranks it likes, any number of times, and from
the middle of its own communication. Nothing can be relied on to match a call made there.]],
  },
  {
    name = "op-undefined-for-type", class = "argument", severity = "error", error = "MPI_ERR_OP",
    standard = "6.9.2", family = "reduction",
    message = "{call} applies {op} to {datatype}, for which it is not defined",
    labels = { "{op} on {datatype}" },
    help = "choose a datatype that the operation takes, or write the operation with MPI_Op_create",
    explanation = [[
Sums and products take integers, reals and complex numbers; minima and maxima take integers and
reals. Logical operations take C integers and booleans, and bitwise ones integers and MPI_BYTE.
MPI_MINLOC and MPI_MAXLOC take only pairs such as MPI_DOUBLE_INT.]],
  },
  {
    name = "nonstandard-reduction", class = "argument", severity = "warning", standard = "6.9.3",
    family = "reduction",
    message = "{call} applies {op} to {datatype}, which the standard does not define",
    labels = { "{op} on {datatype}" },
    help = "use a C integer type such as MPI_SIGNED_CHAR, or a logical type for a logical operation",
    explanation = [[
MPI_CHAR and MPI_CHARACTER stand for text, and may not be reduced; nor do the logical operations
take Fortran integers, MPI_AINT, MPI_OFFSET or MPI_COUNT. Libraries tend to treat them all as plain
integers, as mpisim does, but whether a char is signed depends on the machine.]],
  },
  {
    name = "op-on-derived-type", class = "argument", severity = "error", error = "MPI_ERR_OP",
    standard = "6.9.1",
    message = "{call} applies {op} to a derived datatype ({datatype})",
    labels = { "{op} is defined only for predefined datatypes" },
    help = "reduce the basic elements with a larger count, or write the operation with MPI_Op_create",
    explanation = [[
In a reduction, a predefined operation takes only predefined datatypes, even if a derived one holds
nothing else. An accumulate call also takes a derived datatype, if all of it is one predefined type.]],
  },
  {
    name = "fortran-abi-differs", class = "argument", severity = "error", error = "MPI_ERR_ABI",
    standard = "20.4",
    message = "{argument} in {call} does not fit the library's Fortran types",
    labels = { "the library's types cannot be changed" },
    help = "compile without options that change the default kinds, such as -fdefault-integer-8",
    explanation = [[
A library that knows the sizes of Fortran's types, and the values of its logicals, does not let a
program set others. mpisim's are the defaults of gfortran; MPI_Abi_get_fortran_info lists them.]],
  },
}

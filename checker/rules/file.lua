-- Files.
return {
  {
    name = "invalid-file-mode", class = "io", severity = "error", error = "MPI_ERR_AMODE",
    standard = "14.2.1",
    message = "{call} was given {amode} as amode, which is no valid combination of modes",
    labels = { "amode is {amode} here" },
    help = "give exactly one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR, joined to the others by |",
    explanation = [[
A file is opened for reading, for writing or for both. One that is only read cannot be created, so
MPI_MODE_RDONLY excludes MPI_MODE_CREATE and MPI_MODE_EXCL; and MPI_MODE_RDWR excludes
MPI_MODE_SEQUENTIAL.]],
  },
  {
    name = "file-names-differ", class = "io", severity = "error", error = "MPI_ERR_NOT_SAME",
    standard = "14.2.1",
    message = "{ranks} {ranks|names|name} another file in {call} than rank 0 of the communicator does",
    labels = { "this opens \"{file}\"" },
    help = "to give each rank a file of its own, open it on MPI_COMM_SELF",
    explanation = [[
MPI_File_open is collective, and opens one file for the whole communicator. The ranks may spell its
name differently, but all must mean the same file.]],
  },
  {
    name = "file-call-failed", class = "io", severity = "note", standard = "14.7",
    message = "{call} failed on \"{file}\": {cause}",
    labels = { "the call returns an error" },
    help = "check the result: errors on files are not fatal unless the program makes them so",
    explanation = [[
The operating system refused, which breaks no rule of MPI's. But the default error handler of files
is MPI_ERRORS_RETURN, so a program that ignores the result goes on without its file or its data.]],
  },
  {
    name = "file-not-readable", class = "io", severity = "error", error = "MPI_ERR_ACCESS",
    standard = "14.2.1",
    message = "{call} reads \"{file}\", which was opened with MPI_MODE_WRONLY",
    labels = { "the file is read here", { opened = "it was opened for writing only" } },
    help = "open the file with MPI_MODE_RDWR",
    explanation = [[
The access mode is a promise that the library may rely on. Since errors on files are returned and
not fatal by default, the program goes on with a buffer that was never filled.]],
  },
  {
    name = "file-not-writable", class = "io", severity = "error", error = "MPI_ERR_READ_ONLY",
    standard = "14.2.1",
    message = "{call} changes \"{file}\", which was opened with MPI_MODE_RDONLY",
    labels = { "the file is changed here", { opened = "it was opened for reading only" } },
    help = "open the file with MPI_MODE_RDWR or MPI_MODE_WRONLY",
    explanation = [[
The access mode is a promise that the library may rely on. Since errors on files are returned and
not fatal by default, the program goes on as if its data had been saved.]],
  },
  {
    name = "file-is-sequential", class = "io", severity = "error",
    error = "MPI_ERR_UNSUPPORTED_OPERATION", standard = "14.4.2",
    message = "{call} needs a position in \"{file}\", which was opened with MPI_MODE_SEQUENTIAL",
    labels = { "this call needs random access", { opened = "the file was opened for sequential access" } },
    help = "use the shared and ordered calls, and MPI_DISPLACEMENT_CURRENT in views; or drop the mode",
    explanation = [[
A sequential file may be a pipe or a tape. It allows no explicit offsets, individual pointers,
seeking or resizing, and a new view must begin where the shared pointer is.]],
  },
  {
    name = "invalid-file-position", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "14.1.1",
    message = "{argument} in {call} is {value}, which no file can have",
    labels = { "{argument} is {value} here" },
    help = "compute positions as MPI_Offset: a product of ints overflows at 2 GiB",
    may_wrap = "value",
    explanation = [[
Offsets, displacements and sizes are never negative, and a seek may not pass the start of the view.
MPI_DISPLACEMENT_CURRENT is only for a file that was opened with MPI_MODE_SEQUENTIAL.]],
  },
  {
    name = "filetype-out-of-order", class = "io", severity = "error", error = "MPI_ERR_IO",
    standard = "14.3",
    message = "the {argument} of {call} goes back to byte {offset}",
    labels = { "the displacements of {argument} must not be negative or decrease" },
    help = "sort the displacements, and let the datatype of the buffer do the reordering",
    may_wrap = "offset",
    explanation = [[
A view passes through the file in one direction, so the displacements of its etype and filetype are
not negative and never decrease. They may overlap only if the file is opened for reading alone.]],
  },
  {
    name = "partial-etype", class = "type", severity = "error", error = "MPI_ERR_TYPE",
    standard = "14.6.6", family = "etype",
    message = "{argument} of {call} holds {data}, which is no whole number of etypes",
    labels = { "one etype is {etype}" },
    help = "build both the filetype and the data from the etype",
    explanation = [[
The etype is the unit of a view: offsets and file pointers count in it. The filetype and the data of
every access must each consist of whole etypes.]],
  },
  {
    name = "etype-mismatch", class = "type", severity = "error", standard = "14.6.6", family = "etype",
    message = "{argument} of {call} holds {data}, but one etype is {etype}",
    labels = { "these basic types are not those of the etype" },
    help = "set a view whose etype is the type of the data, or MPI_BYTE",
    explanation = [[
The types of an access must match the etype as those of a receive match the send, and a filetype
must be built from it. Only an etype of MPI_BYTE matches everything.]],
  },
  {
    name = "bytes-for-etype", class = "type", severity = "warning", standard = "14.6.6", family = "etype",
    message = "{argument} of {call} holds {data}, but one etype is {etype}",
    labels = { "MPI_BYTE does not match a typed etype" },
    help = "describe the data by its real type, or make the etype MPI_BYTE too",
    explanation = [[
An etype of MPI_BYTE matches any data, but not the other way round. Libraries accept it in the
native representation; in any other the bytes are not converted, and the file is wrong.]],
  },
  {
    name = "file-access-pending", class = "io", severity = "error", standard = "14.6.1",
    message = "{call} is called while {earlier} is still going on in the same file",
    labels = { "this call needs the earlier access to be complete", { begun = "that access began here" } },
    help = "first wait for the request, or make the matching _end call",
    supersedes_here = { "request-not-completed" },
    explanation = [[
Closing, synchronising or resizing a file, and changing its view, need all of the rank's nonblocking
and split accesses to it to be complete. And between the two halves of a split collective, the file
takes no other collective access.]],
  },
  {
    name = "split-end-unmatched", class = "io", severity = "error", error = "MPI_ERR_IO",
    standard = "14.4.5",
    message = "{call} has no matching _begin call",
    labels = { "this ends an access that has not begun", { begun = "the one that has begun is {earlier}" } },
    help = "end each split collective once, with the call of the same name",
    explanation = [[
A split collective is a _begin call and the _end call of the same name. A file has at most one at a
time.]],
  },
  {
    name = "file-access-conflict", class = "io", severity = "error", standard = "14.6.1", family = "file-race",
    message = "{call} and {earlier} use bytes {first_byte}-{last_byte} of \"{file}\" in no fixed order",
    labels = { "this access", { earlier = "is concurrent with this one" } },
    notes = { "at least one of them writes, so what the file holds, or the read returns, is undefined" },
    help = "give each rank bytes of its own, or separate the accesses by MPI_File_sync, MPI_Barrier, MPI_File_sync",
    explanation = [[
Two accesses conflict if they share a byte and one of them writes. Unless the file is in atomic
mode, one must be complete before the other starts, and between ranks only communication shows that.
A collective file access need not synchronise the ranks. mpisim decides by what the program
guarantees, so it finds the conflict however the timing falls.]],
  },
  {
    name = "file-write-duplicated", class = "io", severity = "warning", standard = "14.6.1", family = "file-race",
    message = "{call} and {earlier} write the same data to bytes {first_byte}-{last_byte} of \"{file}\" in no fixed order",
    labels = { "this write", { earlier = "is concurrent with this one" } },
    help = "let one rank write it; in a collective call the others pass a count of 0",
    explanation = [[
The standard leaves the result of concurrent writes to the same bytes undefined. When both write the
same values, real file systems end up with those, at the price of the wasted writes.]],
  },
  {
    name = "file-not-synced", class = "io", severity = "warning", standard = "14.6.1", family = "file-race",
    message = "{call} uses bytes {first_byte}-{last_byte} of \"{file}\" that {earlier} may not have flushed",
    labels = { "this access comes later", { earlier = "but this write need not be visible to it" } },
    help = "call MPI_File_sync both before and after the communication that orders the two",
    explanation = [[
A barrier or a message orders two accesses, but does not empty caches. The writer must call
MPI_File_sync, or close the file, before it; the other rank must call it, or open the file, after it.
Atomic mode needs neither. A local disk hides the fault, and a network file system shows it.]],
  },
  {
    name = "data-representation-exists", class = "argument", severity = "error",
    error = "MPI_ERR_DUP_DATAREP", standard = "14.5.3",
    message = "{call} was given \"{datarep}\", which is already a data representation",
    labels = { "the name is taken" },
    help = "register each representation once in a process",
    explanation = [[
A representation lasts as long as the process, and can be neither replaced nor removed.]],
  },
  {
    name = "conversion-failed", class = "io", severity = "error", error = "MPI_ERR_CONVERSION",
    standard = "14.5.3",
    message = "a function of the data representation \"{datarep}\" failed in {call}",
    labels = { "it was called from here" },
    explanation = [[
The conversion and extent functions of a representation must return MPI_SUCCESS, and an extent must
be positive. Otherwise the call that needed them fails.]],
  },
  {
    name = "file-truncation-races", class = "io", severity = "error", standard = "14.6.9", family = "file-race",
    message = "{call} and {earlier} are in no fixed order, so bytes {first_byte}-{last_byte} of \"{file}\" may be cut off before or after they are used",
    labels = { "this call", { earlier = "may overlap with this one, on another rank" } },
    notes = { "MPI_File_set_size is a write, and need not synchronise the ranks" },
    help = "separate the two by MPI_File_sync, MPI_Barrier, MPI_File_sync",
    explanation = [[
Each rank may truncate the file by itself, when it gets to MPI_File_set_size. A slow rank then wipes
out what a fast one has written since, and a fast rank what a slow one has yet to read.]],
  },
  {
    name = "file-resize-not-synced", class = "io", severity = "warning", standard = "14.6.9", family = "file-race",
    message = "{call} and {earlier} both count as using bytes {first_byte}-{last_byte} of \"{file}\", and no sync separates them",
    labels = { "this call", { earlier = "conflicts with this one, on another rank" } },
    notes = { "a change of size is a write, by every rank, to the bytes between the old size and the new" },
    help = "separate the two by MPI_File_sync, MPI_Barrier, MPI_File_sync",
    explanation = [[
MPI_File_set_size and MPI_File_preallocate need not synchronise the ranks, nor empty their caches. A
library may make room by writing zeros, which could land on another rank's data. MPICH and Open MPI
let one rank do the work while the others wait, which is why this is only a warning.]],
  },
  {
    name = "file-views-differ", class = "io", severity = "warning", standard = "14.4.4",
    message = "{call} uses the shared pointer of \"{file}\" on ranks whose views differ",
    labels = { "this rank has one view", { other = "and this one another" } },
    notes = { "libraries accept this, and each rank counts the pointer in its own view" },
    help = "give all ranks the same view, or use explicit offsets",
    explanation = [[
The shared file pointer is an offset into a view, so it has a meaning only while all ranks have the
same displacement, etype and filetype.]],
  },
}

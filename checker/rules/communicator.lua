-- Groups and communicators.
return {
  {
    name = "rank-listed-twice", class = "argument", severity = "error", error = "MPI_ERR_RANK",
    standard = "7.3.2",
    message = "{call} was given rank {rank} twice in {argument}",
    labels = { "the ranks must be distinct" },
    explanation = [[
A process is in a group at most once, so a list of ranks to include or exclude cannot repeat
one.]],
  },
  {
    name = "invalid-rank-range", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "7.3.2",
    message = "{call} was given a range that does not lead from {first} to {last} in steps of {stride}",
    labels = { "each range is first, last, stride" },
    explanation = [[
The stride of a range cannot be 0. It is negative if the last rank is below the first, and
positive if it is above.]],
  },
  {
    name = "invalid-color", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "7.4.2",
    message = "{call} was given the negative color {color}",
    labels = { "color is {color} here" },
    help = "pass MPI_UNDEFINED on the ranks that are to be left out",
    explanation = [[
Ranks with the same color end up in the same communicator. A color is 0 or more; MPI_UNDEFINED
asks for no communicator.]],
  },
  {
    name = "wrong-communicator-kind", class = "handle", severity = "error", error = "MPI_ERR_COMM",
    standard = "7.6",
    message = "{call} needs an {needed}communicator, but was given an {given}communicator",
    labels = { "this is an {given}communicator" },
    explanation = [[
An intracommunicator has one group, and an intercommunicator joins two. Topologies, spawning and
a few constructors need the first kind; calls about the remote group need the second.
MPI_Intercomm_merge makes one group of the two.]],
  },
  {
    name = "communicator-not-ready", class = "handle", severity = "error", error = "MPI_ERR_COMM",
    standard = "7.4.2",
    message = "{call} was given a communicator that is still being made",
    labels = { "used here", { made = "this call has not been completed" } },
    help = "wait for the request first",
    explanation = [[
MPI_Comm_idup fills in the handle at once, but the communicator may not be passed to any call
until the request is complete. A local call, such as MPI_Comm_rank, goes on all the same.]],
  },
  {
    name = "communicator-set-up-early", class = "handle", severity = "warning", standard = "7.4.2",
    message = "{call} was given a communicator that is still being made",
    labels = { "used here", { made = "this call has not been completed" } },
    notes = { "libraries accept this, although the standard forbids it" },
    help = "wait for the request first; mpi4py's Idup does this by itself, which you can suppress",
    explanation = [[
The communicator of MPI_Comm_idup may not be passed to any call until the request is complete. Its
error handler, name, attributes and hints are local, so libraries let a program use them sooner.]],
  },
  {
    name = "group-not-in-communicator", class = "argument", severity = "error",
    error = "MPI_ERR_GROUP", standard = "7.4.2",
    message = "{call} was given a group whose rank {rank} is not a member of {communicator}",
    labels = { "the group must be a subset of the communicator" },
    explanation = [[
A communicator is made by the members of its parent, so it cannot contain any other process.]],
  },
  {
    name = "caller-not-in-group", class = "argument", severity = "error", error = "MPI_ERR_GROUP",
    standard = "7.4.2",
    message = "{call} was given a group that does not contain the calling process",
    labels = { "only the members make this call" },
    explanation = [[
A constructor that starts from a group is collective over that group alone. Any other process
passes MPI_GROUP_EMPTY, or does not call it.]],
  },
  {
    name = "groups-differ", class = "collective", severity = "error", error = "MPI_ERR_GROUP",
    standard = "7.4.2",
    message = "the members of a group did not all give that group to {call}",
    labels = { "this group has {members} members, but only {agreeing} of them passed it" },
    explanation = [[
Processes may pass different groups to MPI_Comm_create only if the groups are disjoint. Every
member of a group must pass that same group, in the same order.]],
  },
  {
    name = "groups-overlap", class = "argument", severity = "error", error = "MPI_ERR_COMM",
    standard = "7.6.2",
    message = "{call} would make an intercommunicator whose groups share a process",
    labels = { "the two groups must be disjoint" },
    explanation = [[
An intercommunicator joins two groups with no process in common. In MPI_Intercomm_create,
remote_leader is the rank of the other group's leader in peer_comm, not in its own group.]],
  },
  {
    name = "leaders-disturbed", class = "collective", severity = "error", error = "MPI_ERR_OTHER",
    standard = "7.6.2",
    message = "{call} received one of the program's own messages, with tag {tag}",
    labels = { "the leaders talk with this tag on peer_comm" },
    help = "use a tag, or a duplicate of the peer communicator, that nothing else uses",
    explanation = [[
The two leaders exchange messages on peer_comm with the given tag. No message of the program may
be on its way between them with that tag.]],
  },
  {
    name = "merge-order-differs", class = "collective", severity = "error", error = "MPI_ERR_ARG",
    standard = "7.6.2",
    message = "the processes of one group gave different values of high to {call}",
    labels = { "high must be the same throughout a group" },
    explanation = [[
The argument high says which of the two groups comes last in the merged communicator, so each
group has to speak with one voice.]],
  },
  {
    name = "errhandler-of-other-kind", class = "handle", severity = "error",
    error = "MPI_ERR_ERRHANDLER", standard = "9.3",
    message = "{call} was given an error handler that is for an {made_for}, not an {used_on}",
    labels = { "attached here", { made = "the handler was made here" } },
    explanation = [[
Communicators, windows, files and sessions each have their own error handlers, because the
functions take different handles. Only the predefined handlers fit all four.]],
  },
  {
    name = "invalid-error-code", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "9.5",
    message = "{call} cannot take {value} as {argument}",
    labels = { "{argument} is {value} here" },
    explanation = [[
An error code is predefined, or was added by the program. Only added ones can be given a string
or be removed, and removal goes in order: the string, then the code, then the class.]],
  },
  {
    name = "info-key-not-set", class = "argument", severity = "error", error = "MPI_ERR_INFO_NOKEY",
    standard = "10",
    message = "{call} was given the key \"{key}\", which the info does not have",
    labels = { "there is nothing to delete" },
    help = "ask MPI_Info_get_string first",
    explanation = [[
Deleting a key that is not there is an error. Keys are case-sensitive.]],
  },
  {
    name = "value-out-of-range", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "2.5.2",
    message = "{call} was given {value} as {argument}, which must be from {lowest} to {highest}",
    labels = { "{argument} is {value} here" },
    may_wrap = "value",
    explanation = [[
The argument is an index, a size or a weight, and lies outside the range that the other
arguments allow.]],
  },
  {
    name = "unknown-constant", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "2.5.4",
    message = "{call} was given {value} as {argument}, which is none of the values that it accepts",
    labels = { "{argument} is {value} here" },
    help = "pass one of the constants by name",
    explanation = [[
The argument must be one of a few named constants. Their values differ between MPI libraries, so
a literal number that works with one fails with the next.]],
  },
  {
    name = "string-too-long", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "2.5.4",
    message = "{call} was given {length} characters as {argument}, and the limit is {longest}",
    labels = { "{argument} is too long" },
    explanation = [[
Info keys and values, error strings and string tags have limits, which constants such as
MPI_MAX_INFO_KEY give. A portable info key has at most 32 characters.]],
  },
  {
    name = "predefined-object-freed", class = "handle", severity = "error",
    standard = "2.5.1",
    message = "{call} was given a predefined {type}",
    labels = { "only what the program has made can be freed" },
    help = "free the handle only if a constructor gave it",
    explanation = [[
MPI_COMM_WORLD, MPI_COMM_SELF and the other predefined objects belong to the library. Assigning
a handle makes no new object, so freeing the copy frees the original.]],
  },
  {
    name = "hint-broken", class = "argument", severity = "error",
    standard = "7.4.4",
    message = "{call} breaks the promise {key} of its communicator",
    labels = { "the hint rules this out", { promised = "the hints were set here" } },
    help = "keep the promise, or leave the hint out",
    explanation = [[
The mpi_assert_ hints of a communicator promise that it will see no MPI_ANY_TAG, no
MPI_ANY_SOURCE, or only messages that fill their receive exactly. A library may rely on that
when it matches messages.]],
  },
}

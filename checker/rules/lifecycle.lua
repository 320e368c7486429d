-- The order of init, finalize and sessions.

--- A call that comes too late may be the one that was meant to free the object.
local UNFREED = {
  "communicator-not-freed", "datatype-not-freed", "window-not-freed", "object-not-freed",
}

return {
  {
    name = "call-before-init", class = "lifecycle", severity = "error", error = "MPI_ERR_OTHER",
    standard = "11.2.1",
    message = "{call} was called before MPI_Init",
    labels = { "MPI has not been initialised yet" },
    help = "call MPI_Init first",
    explanation = [[
Only a few calls, such as MPI_Initialized and the info calls, are legal before MPI_Init. A
session allows most others, but not MPI_COMM_WORLD, MPI_COMM_SELF or spawning. In C++, the
constructor of a global object runs before main, and so before MPI_Init.]],
  },
  {
    name = "call-after-finalize", class = "lifecycle", severity = "error", error = "MPI_ERR_OTHER",
    standard = "11.2.2",
    message = "{call} was called after MPI_Finalize",
    labels = { "MPI has ended by now", { ended = "it was ended here" } },
    help = "move the call before MPI_Finalize; a destructor can ask MPI_Finalized first",
    supersedes = UNFREED,
    explanation = [[
After MPI_Finalize only a few calls, such as MPI_Finalized and the info calls, are legal.
Objects cannot be freed any more. The usual causes are a destructor, an atexit function or a
garbage collector that runs after the end of main's own code.]],
  },
  {
    name = "second-init", class = "lifecycle", severity = "error", error = "MPI_ERR_OTHER",
    standard = "11.2.1",
    message = "{call} was called in a process that had already initialised MPI",
    labels = { "this is the second time", { first = "the first was here" } },
    help = "a library should ask MPI_Initialized first, or use a session of its own",
    explanation = [[
A process initialises the World Model once. It cannot start it again, even after MPI_Finalize.
Sessions, in contrast, can be opened and closed any number of times.]],
  },
  {
    name = "call-in-world-callback", class = "lifecycle", severity = "error",
    standard = "11.2.4",
    message = "a delete callback of MPI_COMM_WORLD calls {call} while MPI is being finalised",
    labels = { "MPI may no longer work here",
      { finalizing = "the callback runs inside this call" },
      { attribute = "the attribute was set here" } },
    help = "release cached communicators from a callback on MPI_COMM_SELF: "
      .. "MPI_Comm_set_attr(MPI_COMM_SELF, key, value)",
    explanation = [[
MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, newest first, and MPI is fully
usable in those callbacks. Nothing is promised after that. Some libraries never delete the
attributes of MPI_COMM_WORLD, and others do so when they are half shut down. A callback there
may free plain memory, but must ask MPI_Finalized before it calls MPI.]],
  },
  {
    name = "call-after-session", class = "lifecycle", severity = "error", error = "MPI_ERR_SESSION",
    standard = "11.3.1",
    message = "{call} needs a session that has been finalised",
    labels = { "the session is over by now", { ended = "it was ended here" } },
    help = "move the call before MPI_Session_finalize",
    supersedes = UNFREED,
    explanation = [[
Groups, communicators, windows, files and requests belong to the session that they were derived
from, and end with it. With no session open and no MPI_Init, only the calls that are legal
before MPI_Init remain.]],
  },
  {
    name = "session-not-finalized", class = "lifecycle", severity = "error",
    standard = "11.3.1", family = "leak",
    message = "{ranks} exited without finalising a session",
    labels = { "the session was opened here" },
    help = "call MPI_Session_finalize",
    supersedes = { "deadlock", "collective-not-entered" },
    explanation = [[
Every session must be ended by MPI_Session_finalize before the process exits. MPI_Finalize does
not do that. Until then, the library may not have delivered the session's last messages.]],
  },
  {
    name = "sessions-mixed", class = "lifecycle", severity = "error", error = "MPI_ERR_SESSION",
    standard = "11.3",
    message = "{call} was given objects of {origins}",
    labels = { "they must all come from one of them", { begun = "a session was begun here" } },
    help = "derive them from one session; complete requests of different sessions in separate calls",
    explanation = [[
Objects derived from different sessions, or from a session and the World Model, may not be used
together in one call. That holds for groups, communicators, windows and requests, but not for
generalized requests.]],
  },
  {
    name = "unknown-process-set", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "11.3.2",
    message = "{call} was given the process set \"{name}\", which does not exist",
    labels = { "no process set has this name" },
    explanation = [[
Every library has the process sets mpi://WORLD and mpi://SELF. Any others depend on the system,
and MPI_Session_get_nth_pset lists them. To try a name, use MPI_Group_from_session_pset, which
gives MPI_GROUP_NULL if there is no such set.]],
  },
  {
    name = "failure-returned", class = "lifecycle", severity = "note", standard = "2.8",
    message = "{call} failed: {cause}",
    labels = { "the call returns an error" },
    help = "check the result, if the program does not",
    explanation = [[
A correct call can fail for want of memory, of a program to spawn, or of a partner to connect to.
This program has an error handler that lets it go on, so that is no fault of its own. With a fatal
handler, the same failure is an error.]],
  },
  {
    name = "error-returned", class = "lifecycle", severity = "note", standard = "9.3",
    message = "{call} returned an error to the program",
    labels = { "this fails", { returned = "the program goes on" }, { fatal = "the program ends" } },
    explanation = [[
A test suite makes wrong calls on purpose, under MPI_ERRORS_RETURN or a handler of its own, to see
them fail. With --allow-returned-errors each such error is this note, with the words of its own
rule. Errors that are fatal, or that no call returns, stay errors.]],
  },
  {
    name = "fatal-handler-called", class = "crash", severity = "error",
    standard = "9.5",
    message = "{call} raised error code {code}, and the error handler is fatal",
    labels = { "this ends the program" },
    help = "to go on after the error, set another handler first",
    explanation = [[
The program has raised an error of its own. The object's handler is MPI_ERRORS_ARE_FATAL or
MPI_ERRORS_ABORT, so the effect is that of MPI_Abort.]],
  },
}

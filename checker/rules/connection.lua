-- Spawning, connecting and disconnecting.
return {
  {
    name = "pending-at-disconnect", class = "connection", severity = "error",
    standard = "11.10.4",
    message = "{call} was called with {count} {count|request|requests} still active on the "
      .. "communicator",
    labels = { "disconnected here", { started = "started here, and not yet completed" } },
    help = "wait for the requests first",
    explanation = [[
MPI_Comm_free lets pending operations finish afterwards. MPI_Comm_disconnect does not: like
MPI_Finalize, it needs all communication on the communicator to be complete and matched.]],
  },
  {
    name = "request-after-disconnect", class = "connection", severity = "error",
    error = "MPI_ERR_REQUEST", standard = "3.9",
    message = "{call} was given a persistent request whose communicator has been disconnected",
    labels = { "used here", { disconnected = "disconnected here" } },
    help = "free the request before the disconnect",
    explanation = [[
A persistent request outlives MPI_Comm_free, but not MPI_Comm_disconnect. After that, even
freeing it is erroneous.]],
  },
  {
    name = "still-connected", class = "connection", severity = "note",
    standard = "11.10.4",
    message = "{jobs} jobs are still connected, so MPI_Finalize is collective over all of them",
    labels = { { live = "this connects the jobs" },
      { freed = "this was freed, which does not end its connection" } },
    help = "to make the jobs independent, call MPI_Comm_disconnect on every communicator that "
      .. "spans them",
    explanation = [[
Processes stay connected until every communicator that they have shared is disconnected, and
every shared window and file is freed or closed. That is legal, but MPI_Finalize may then wait
for all of them, and an abort in one job may end the others.]],
  },
  {
    name = "port-not-open", class = "connection", severity = "error", error = "MPI_ERR_PORT",
    standard = "11.9.3",
    message = "{call} was given a port that is not open",
    labels = { "no open port has this name", { closed = "it was closed here" } },
    help = "keep the port open until its clients have been accepted",
    explanation = [[
A port name comes from MPI_Open_port, and is good until MPI_Close_port. Connections that are
still waiting then fail.]],
  },
  {
    name = "service-not-published", class = "connection", severity = "error",
    error = "MPI_ERR_NAME", standard = "11.9.4",
    message = "{call} was given the service name \"{service}\", which is not published",
    labels = { "no such service at this point" },
    help = "make sure that MPI_Publish_name comes first, or set MPI_ERRORS_RETURN on "
      .. "MPI_COMM_SELF and try again",
    explanation = [[
A lookup does not wait for the name to be published, and a name can be withdrawn only together
with the port that it stands for.]],
  },
  {
    name = "spawn-failed", class = "connection", severity = "error", error = "MPI_ERR_SPAWN",
    standard = "11.8.2",
    message = "{call} could not start {program}",
    labels = { "the program or its directory is missing, or there is no room for it" },
    explanation = [[
The command must be an executable file. mpisim looks for it in the folders of the info key
"path", the working folder, that of "wdir", and PATH. A model can also limit the number of
processes.]],
  },
  {
    name = "join-failed", class = "connection", severity = "error", error = "MPI_ERR_OTHER",
    standard = "11.10.5",
    message = "{call} could not use its socket: {cause}",
    labels = { "this needs a connected stream socket" },
    explanation = [[
Both ends of a connected, blocking stream socket call MPI_Comm_join, with no data of their own
left in it.]],
  },
}

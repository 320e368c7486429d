-- Spawning, connecting and disconnecting.
return {
  {
    name = "pending-at-disconnect", class = "connection", severity = "error",
    standard = "11.10.4",
    message = "{call} was called with {count} {count|request|requests} still active on the "
      .. "communicator",
    labels = { "disconnected here", "started here, and not yet completed" },
    help = "wait for the requests first",
    explanation = [[
MPI_Comm_free lets pending operations finish afterwards. MPI_Comm_disconnect does not: like
MPI_Finalize, it needs all communication on the communicator to be complete and matched.]],
  },
  {
    name = "request-after-disconnect", class = "connection", severity = "error",
    error = "MPI_ERR_REQUEST", standard = "3.9",
    message = "{call} was given a persistent request whose communicator has been disconnected",
    labels = { "used here", "disconnected here" },
    help = "free the request before the disconnect",
    explanation = [[
A persistent request outlives MPI_Comm_free, but not MPI_Comm_disconnect. After that, even
freeing it is erroneous.]],
  },
}

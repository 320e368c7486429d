-- Partitioned communication, and generalized requests.
return {
  {
    name = "invalid-partition", class = "argument", severity = "error", error = "MPI_ERR_ARG",
    standard = "4.2.1",
    message = "{call} was given partition {partition}, but the request has {partitions} {partitions|partition|partitions}",
    labels = { "partition {partition} is used here", { made = "the request is made here" } },
    help = "partitions are numbered from 0, and both ends of a range belong to it",
    explanation = [[
Each side cuts the message into partitions of its own, and may name only those.]],
  },
  {
    name = "partition-ready-twice", class = "request", severity = "error", error = "MPI_ERR_REQUEST",
    standard = "4.2.1",
    message = "{call} marks partition {partition} as ready a second time",
    labels = { "marked again here", { first = "first marked here" } },
    help = "mark each partition once between MPI_Start and the end of the round",
    explanation = [[
A partition that is ready may be sent at once. Libraries count the calls, so marking one twice can
end the round while another is still being filled.]],
  },
  {
    name = "partitioned-sizes-differ", class = "type", severity = "error", error = "MPI_ERR_COUNT",
    standard = "4.2.1",
    message = "a partitioned receive of {room} bytes is matched with a send of {bytes}",
    labels = { "the receive", { send = "the send" } },
    help = "make partitions times count the same on both sides",
    explanation = [[
The two sides may cut the message differently, but unlike an ordinary receive, a partitioned one
must have exactly the size of its send.]],
  },
  {
    name = "request-callback-failed", class = "request", severity = "warning", standard = "13.2",
    message = "the {role} function of a generalized request returned error {code} in {call}",
    labels = { "the call fails with that error", { started = "the request is started here" } },
    help = "return MPI_SUCCESS from the function, unless the operation has failed",
    explanation = [[
What the functions of a generalized request return becomes the result of the call that runs them,
and goes to the error handler. A function that forgets its return statement fails at random.]],
  },
}

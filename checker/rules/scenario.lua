-- Faults that only a scenario or a model brings about.
return {
  { name = "script-failed", class = "crash", severity = "error",
    message = "{ranks} failed: {message}",
    labels = { "the error was raised here" },
    explanation = [[A rank written in Lua or Python raised an error that nothing caught, such as a
failed assert. That ends the rank as a crash would. The ranks that were waiting for it are not at
fault, and are not reported.]] },

  { name = "request-pool-exhausted", class = "leak", severity = "error", error = "MPI_ERR_OTHER",
    standard = "3.7",
    message = "{call} needs a request, but this library has room for only {limit}",
    labels = { "all {limit} requests are in use here" },
    help = "complete each request with MPI_Wait or MPI_Test before starting many more",
    explanation = [[Every request takes memory in the library until it is completed or freed, and the
standard lets a library run out. The model in use has a small pool, which shows at once what a real
library would show after thousands of steps.]] },
}

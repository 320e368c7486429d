-- How a rank ends.

local labels = { "{ranks} ended here", { last_call = "the last MPI call of {ranks}" },
  { started = "MPI was started here" } }

return {
  { name = "rank-crashed", class = "crash", severity = "error",
    message = "{ranks} crashed with SIG{signal} ({description})",
    labels = labels,
    help = "see it under the debugger: run with --save F, then mpisim replay F --gdb RANK",
    explanation = [[A signal ended the process. A crash inside an MPI call nearly always means that
a buffer or an array passed to it is not what the call was told. The ranks that were waiting for
this one are not at fault, and are not reported. SIGFPE may be a division by a time that was
measured as 0, since computing takes no virtual time: give `--system-clocks`.]] },

  { name = "rank-aborted", class = "crash", severity = "error", standard = "11.4.2",
    message = "{ranks} called MPI_Abort with code {code}",
    labels = labels,
    help = "the program's own output, above, may say why",
    explanation = [[The program gave up by itself. That is legal MPI, but a run that ends this way
has failed, and what would have followed has not been checked.]] },

  { name = "rank-failed", class = "crash", severity = "error",
    message = "{ranks} exited with status {status}",
    labels = labels,
    help = "the program's own output, above, may say why",
    explanation = [[A process ended with a status other than 0, which is how a program says that one
of its own checks failed. Under `mpisim explore` this finds the schedules that give a wrong result.]] },

  { name = "exit-without-finalize", class = "lifecycle", severity = "error", standard = "11.2.2",
    message = "{ranks} exited without calling MPI_Finalize",
    labels = labels,
    help = "call MPI_Finalize on every path out of the program, or MPI_Abort on a failing one",
    explanation = [[Every process that starts MPI must finalize it before it ends. Otherwise its last
messages may be lost and the other ranks may wait for ever: some libraries kill the job, and others
hang or report success.]] },

  { name = "exit-without-init", class = "lifecycle", severity = "error", standard = "11.2.1",
    message = "a rank exited without starting MPI, while others wait for it",
    labels = { "{ranks} never called MPI", { waiting = "{ranks} waits here" } },
    help = "call MPI_Init and MPI_Finalize on every rank, even one that has no work",
    explanation = [[All processes of a job are members of MPI_COMM_WORLD, and MPI_Finalize is
collective over them. If one never joins, the others cannot finish.]] },

  { name = "rank-outside-mpi", class = "deadlock", severity = "note",
    message = "the run is waiting for {ranks} to call MPI",
    labels = { "{ranks} {ranks|is|are} here", { last_call = "the last communication of {ranks}" } },
    notes = { "that has lasted {seconds} s, and the run goes on; Ctrl-C or --max-time ends it" },
    help = "if this is no long computation, look for a loop that cannot end",
    explanation = [[A rank computes, sleeps or waits for input, and has not communicated for a while.
Nobody can tell a long computation from an endless one, so this is no error. mpisim says where the
rank is when the silence grows long, and again if the run is interrupted or reaches its time limit.]] },

  { name = "channel-damaged", class = "crash", severity = "error",
    message = "{ranks} wrote over the MPI library's own memory",
    labels = labels,
    notes = { "ranks share that memory, so the write may also have come from another rank" },
    help = "look for a wild pointer or an overrun: valgrind and -fsanitize=address work under mpisim",
    explanation = [[The process's requests to the simulator stopped making sense, which happens only
if a stray write has reached the memory that holds them. With a real MPI the same write would damage
the library's queues, with any result.]] },
}

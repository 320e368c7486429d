-- Which threads may call MPI, and when.
return {
  {
    name = "call-from-other-thread", class = "thread", severity = "error", standard = "11.2.1",
    message = "{call} is called by a thread other than the main one, under {level}",
    labels = { "called by another thread", { started = "the thread level is set here" } },
    help = "ask MPI_Init_thread for MPI_THREAD_SERIALIZED or MPI_THREAD_MULTIPLE, and check what it provides",
    explanation = [[
MPI_Init gives MPI_THREAD_SINGLE. At that level and at MPI_THREAD_FUNNELED, only the thread that
started MPI may call it, and the library takes no locks. In OpenMP that is the thread of a `master`
or `masked` block; a `single` block, a section or a task may run on any.]],
  },
  {
    name = "calls-at-once", class = "thread", severity = "error", standard = "11.2.1",
    message = "two threads can be in MPI at once, under MPI_THREAD_SERIALIZED",
    labels = { "one thread enters {own_call}", { started = "the thread level is set here" },
      { other = "while another can be in {own_call}" } },
    help = "hold one lock around all MPI calls, or ask for MPI_THREAD_MULTIPLE",
    explanation = [[
MPI_THREAD_SERIALIZED lets any thread call MPI, but the program must see to it that they take
turns. That includes the calls that seem harmless, such as MPI_Comm_rank.]],
  },
  {
    name = "threads-not-declared", class = "thread", severity = "warning", standard = "11.2.1",
    message = "the process runs OpenMP threads under MPI_THREAD_SINGLE",
    labels = { "it has several threads by now", { started = "the thread level is set here" } },
    help = "call MPI_Init_thread with MPI_THREAD_FUNNELED",
    explanation = [[
MPI_THREAD_SINGLE, which MPI_Init gives, promises that only one thread will run. A library may
then use memory allocation and other services that are not safe with threads, even if the other
threads never call MPI.]],
  },
  {
    name = "collectives-at-once", class = "thread", severity = "error", standard = "11.6.2",
    message = "two threads can be in collectives on the same {object} at once",
    labels = { "one thread enters {own_call}", { other = "while another can be in {own_call}" } },
    help = "order the calls, or give each thread a {object} of its own",
    explanation = [[
Collectives match by the order in which each process calls them. Threads that call them at once on
one communicator have no order, so different ranks may pair them differently.]],
  },
  {
    name = "finalize-on-other-thread", class = "thread", severity = "error", standard = "11.6.2",
    message = "MPI_Finalize is called by a thread other than the one that initialised MPI",
    labels = { "called by another thread", { started = "the main thread is the one that made this call" } },
    help = "join the other threads, and finalize on the main one",
    explanation = [[
At every thread level, MPI_Finalize belongs to the thread that called MPI_Init_thread.]],
  },
  {
    name = "call-during-finalize", class = "thread", severity = "error", standard = "11.6.2",
    message = "one thread can be in {call} while another is in {other_function}",
    labels = { "one thread enters {own_call}", { other = "while another can be in {own_call}" } },
    help = "join the other threads before MPI_Finalize",
    explanation = [[
MPI_Finalize may begin only when all threads of the process have finished their MPI calls.]],
  },
  {
    name = "buffer-races-with-thread", class = "buffer", severity = "error", standard = "11.6.2",
    message = "the {role} of {owner} can be {action} by another thread during the call",
    labels = { "{action} here", { owned = "nothing orders that with this call" } },
    supersedes_here = { "buffer-accessed" },
    help = "put a barrier, a lock or a join between the two",
    explanation = [[
A call reads or writes its buffer at some time between its start and its end. Another thread that
writes to the buffer, or reads one that is being received, must be ordered before or after that by
synchronisation. A sleep, or more work in one thread, is none. In OpenMP, neither `master` nor the
start of `single` has a barrier.]],
  },
  {
    name = "probed-message-can-be-taken", class = "thread", severity = "warning", standard = "3.8.2",
    message = "another thread can take the message between its probe and its receive",
    labels = { "this may get another message, or none", { probed = "the message was probed here" },
      { rival = "another thread can receive it here" } },
    help = "use MPI_Mprobe or MPI_Improbe, and then MPI_Mrecv; or hold one lock around both calls",
    explanation = [[
MPI_Probe and MPI_Iprobe leave the message where it is. If a receive of another thread fits it too,
and nothing keeps that from coming in between, the prober's own receive gets a later message, which
may be longer than the one that it measured, or waits for ever. A matched probe takes the message.]],
  },
  {
    name = "private-copy-not-set", class = "buffer", severity = "warning",
    message = "{call} sends a thread's private copy of {variable}, which was never set",
    labels = { "this is not the variable from outside the parallel region" },
    help = "make it firstprivate or shared, or set it in the region",
    explanation = [[
OpenMP's `private` gives each thread a new variable of the same name. That starts with no value,
whatever the one outside has, so the receiver gets what happened to be on the stack.]],
  },
  {
    name = "info-key-races", class = "thread", severity = "warning", standard = "11.6.2",
    message = "two threads give the key {key} of one info object different values, in no order",
    labels = { "one thread sets it here", { other = "and another here" } },
    help = "give each thread an info object of its own, or set the key once",
    explanation = [[
Calls of two threads act as if they were made in some order, and an info object keeps one value for
each key. So either value may be lost, and the ranks may end up with different hints.]],
  },
  {
    name = "deadlock-outside-mpi", class = "deadlock", severity = "error", standard = "11.6.2",
    message = "every thread of {ranks} waits for another, outside MPI",
    labels = { "{own_thread}", { taken = "{own_thread}" }, { last_call = "this was the last MPI call" } },
    help = "look for a mutex, a join or a barrier that some thread never releases or reaches",
    explanation = [[
No thread of the rank is in an MPI call, and each waits with no time limit on a lock, a condition, a
barrier or a join that only another of them could end. Threads are numbered as they are created.]],
  },
}

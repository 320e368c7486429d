-- One-sided communication: epochs, assertions, and accesses that nothing orders.
-- In a conflict, {1} by rank {2} meets {3} by rank {4}, in bytes {6} to {7} of rank {5}.
return {
  {
    name = "rma-outside-epoch", class = "rma", severity = "error", error = "MPI_ERR_RMA_SYNC",
    standard = "12.5",
    message = "{call} is called outside any access epoch",
    labels = { "no fence, start or lock has opened an epoch" },
    help = "open one with MPI_Win_fence, MPI_Win_start or MPI_Win_lock; MPI_MODE_NOSUCCEED opens none",
    explanation = [[
A transfer is legal only inside an access epoch. The calls that open and close the epoch are what
tells the library when the target is ready, and when the data must have arrived.]],
  },
  {
    name = "rma-target-not-in-epoch", class = "rma", severity = "error", error = "MPI_ERR_RMA_SYNC",
    standard = "12.5",
    message = "{call} names rank {target}, to which {opener} has opened no epoch",
    labels = { "rank {target} is the target here", { opened = "this epoch covers other ranks" } },
    help = "lock each target, or list it in the group of MPI_Win_start",
    explanation = [[
MPI_Win_lock gives access to one target, and MPI_Win_start to those of its group. Only a fence and
MPI_Win_lock_all give access to every member.]],
  },
  {
    name = "rma-epoch-not-open", class = "rma", severity = "error", error = "MPI_ERR_RMA_SYNC",
    standard = "12.5",
    message = "{call} needs an epoch from {opener}, but none is open",
    labels = { "there is no such epoch here" },
    help = "make this call between the calls that open and close the epoch",
    explanation = [[
Each closing call pairs with one opening call: unlock with lock on the same target, complete with
start, and wait with post. Flushes and request-based transfers exist only in passive-target epochs,
that is, under a lock. An unlock already completes the transfers, so no flush has to follow it.]],
  },
  {
    name = "rma-epoch-still-open", class = "rma", severity = "error", error = "MPI_ERR_RMA_SYNC",
    standard = "12.5",
    message = "{call} is called while an epoch from {opener} is still open",
    labels = { "the epoch must be closed before this", { opened = "it was opened here" },
      { transfer = "this transfer is part of it" } },
    help = "close the epoch first, with the fence, unlock, complete or wait that pairs with it",
    explanation = [[
The access epochs of one process on one window may not overlap, except for locks on different
targets, and neither may its exposure epochs. A window is freed only when all are closed: until then
the transfers need not have happened.]],
  },
  {
    name = "rma-epoch-never-closed", class = "rma", severity = "error", standard = "11.2.2", family = "leak",
    message = "the epoch that {call} opens is still open when MPI is finalised",
    labels = { "this epoch is never closed" },
    supersedes = { "rma-target-memory-gone" },
    help = "close it with the matching fence, unlock, complete or wait, and then free the window",
    explanation = [[
A process must complete its part in all communication before it finalises. The transfers of an epoch
that is never closed need not happen at all, and a lock that it holds is never released.]],
  },
  {
    name = "rma-fence-unmatched", class = "rma", severity = "error", standard = "12.5.1",
    family = "collective-call",
    message = "rank {rank} calls {function} where rank {other_rank} calls {other_function}",
    labels = { "rank {rank} enters {function}",
      { other = "rank {other_rank} enters {other_function}, on the same window" } },
    help = "have every member of the window call MPI_Win_fence equally often, also those with no transfers",
    explanation = [[
A fence is collective: the n-th fence of each member of a window ends and begins the same epochs. A
member that calls one more or one fewer than the others is in another epoch from then on.]],
  },
  {
    name = "rma-lock-between-fences", class = "rma", severity = "warning", standard = "12.5.1",
    message = "the epoch of {call} lies between two fences that serve no other transfer",
    labels = { "this epoch is nested in that of the fence", { fence = "this fence opens an epoch" } },
    notes = { "most libraries accept this" },
    help = "use either fences or locks; to wait for the other ranks, call MPI_Barrier",
    explanation = [[
A fence opens an access epoch if transfers come between it and the next fence, and epochs may not be
nested. A fence that is not meant to open one says so with MPI_MODE_NOSUCCEED.]],
  },
  {
    name = "rma-locked-and-exposed", class = "rma", severity = "error", standard = "12.5.3",
    message = "the window of rank {target} may be locked and exposed by MPI_Win_post at the same time",
    labels = { "nothing orders this epoch after the other", { other = "the other epoch" } },
    help = "put a message or barrier between the end of one epoch and the start of the other",
    explanation = [[
Active and passive synchronisation use different protocols, so one window may not be under both at
once. An origin's MPI_Win_complete does not tell it that the target's MPI_Win_wait has returned.]],
  },
  {
    name = "rma-locks-ruled-out", class = "rma", severity = "error", error = "MPI_ERR_RMA_SYNC",
    standard = "12.2.1",
    message = "{call} locks a window that was made with no_locks",
    labels = { "locked here", { made = "the window was made here" } },
    help = "leave the no_locks hint out",
    explanation = [[
The no_locks hint promises that passive-target synchronisation is never used, so the library may
set up nothing to serve it.]],
  },
  {
    name = "rma-invalid-lock-type", class = "argument", severity = "error", error = "MPI_ERR_LOCKTYPE",
    standard = "12.5.3",
    message = "{call} was given lock type {lock_type}",
    labels = { "this is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE" },
    help = "the arguments are lock type, rank, assert and window, in that order",
    explanation = [[
A lock is either shared with other shared locks, or exclusive. The values of the two constants differ
between libraries.]],
  },
  {
    name = "rma-invalid-assert", class = "argument", severity = "error", error = "MPI_ERR_ASSERT",
    standard = "12.5.5",
    message = "{call} was given assert {assertion}, which holds a mode that it does not take",
    labels = { "not a valid assertion for this call" },
    help = "pass 0, which is always right",
    explanation = [[
A fence takes MPI_MODE_NOSTORE, NOPUT, NOPRECEDE and NOSUCCEED. A post takes NOCHECK, NOSTORE and
NOPUT. A start and a lock take only NOCHECK.]],
  },
  {
    name = "rma-group-not-in-window", class = "argument", severity = "error", error = "MPI_ERR_GROUP",
    standard = "12.5.2",
    message = "rank {rank} of the group given to {call} is not a member of the window",
    labels = { "the group must be part of the window's" },
    help = "build the group from MPI_Win_get_group",
    explanation = [[
The origins and targets of an epoch are members of the communicator that the window was made on.]],
  },
  {
    name = "rma-assert-mismatch", class = "rma", severity = "error", standard = "12.5.5",
    message = "only one of ranks {rank} and {other_rank} asserts {mode}",
    labels = { "the call of rank {rank}", { other = "the matching call of rank {other_rank}" } },
    help = "give the assertion on both sides, or on neither",
    explanation = [[
All members of a fence must agree on MPI_MODE_NOPRECEDE and MPI_MODE_NOSUCCEED, and a post and its
starts on MPI_MODE_NOCHECK. These let the library skip messages that the other side would wait for.]],
  },
  {
    name = "rma-transfer-before-noprecede", class = "rma", severity = "error", standard = "12.5.5",
    message = "{call} asserts MPI_MODE_NOPRECEDE, but has transfers to complete",
    labels = { "the assertion is false", { transfer = "this transfer comes before it" } },
    help = "give MPI_MODE_NOPRECEDE only to a fence that closes no epoch",
    explanation = [[
With MPI_MODE_NOPRECEDE a library may return at once, and leave earlier transfers unfinished.]],
  },
  {
    name = "rma-put-after-noput", class = "rma", severity = "error", standard = "12.5.5",
    message = "{call} updates the window of rank {target}, which asserted MPI_MODE_NOPUT",
    labels = { "the update", { asserted = "the assertion is false" } },
    help = "give MPI_MODE_NOPUT only where others will merely read the window in the coming epoch",
    explanation = [[
MPI_MODE_NOPUT promises that no put or accumulate changes the caller's window in the epoch that
begins, so the library need not make updates visible at its end.]],
  },
  {
    name = "rma-store-before-nostore", class = "rma", severity = "warning", standard = "12.5.5",
    message = "{call} asserts MPI_MODE_NOSTORE, but the window was written since it was last synchronised",
    labels = { "the assertion is false", { store = "the window is written here" } },
    notes = { "this does harm only where a window has separate public and private copies" },
    help = "leave MPI_MODE_NOSTORE out",
    explanation = [[
MPI_MODE_NOSTORE promises that the owner has not changed its window since the last synchronisation,
so the library need not bring the copy that others see up to date.]],
  },
  {
    name = "rma-start-before-post", class = "rma", severity = "error", standard = "12.5.5",
    message = "{call} asserts MPI_MODE_NOCHECK, but rank {target} may not have posted yet",
    labels = { "nothing orders this after the matching MPI_Win_post" },
    help = "put a message or barrier between the post and the start, or drop the assertion on both",
    explanation = [[
With MPI_MODE_NOCHECK the origin does not wait for the target's post, so the program must know by
other means that it has happened.]],
  },
  {
    name = "rma-lock-not-free", class = "rma", severity = "error", standard = "12.5.5",
    message = "ranks {rank} and {other_rank} contend for the lock of rank {target}, although MPI_MODE_NOCHECK is asserted",
    labels = { "rank {rank} asks for the lock", { other = "rank {other_rank} holds it, or has asked for it" } },
    help = "drop MPI_MODE_NOCHECK, or make sure by other means that the epochs do not overlap",
    explanation = [[
With MPI_MODE_NOCHECK a library may take no lock at all. The program promises that nobody holds or
asks for a conflicting one in the meantime.]],
  },
  {
    name = "rma-conflict", class = "rma", severity = "error", standard = "12.7", family = "rma-race",
    message = "{access} of rank {rank} races with {other_access} of rank {other_rank} in the window of rank {target}",
    labels = { "reaches bytes {first_byte} to {last_byte}, in no order with the other" },
    help = "complete one and synchronise before the other, or make both accumulate calls",
    explanation = [[
Two transfers that reach the same bytes, where one writes, leave them undefined unless the first is
complete before the second begins. Within an epoch even one origin's puts and gets are unordered.
A shared lock keeps nobody out, and a barrier completes no transfer: that takes a flush, an unlock,
a fence, or the target's MPI_Win_wait.]],
  },
  {
    name = "rma-local-conflict", class = "rma", severity = "error", standard = "12.7", family = "rma-race",
    message = "{access} of rank {rank} races with {other_access} of rank {other_rank} in the window of rank {target}",
    labels = { "the owner uses bytes {first_byte} to {last_byte} of its window",
      { remote = "this may reach them at the same time" } },
    help = "let the owner use these bytes only between epochs, or under a lock that keeps the other out",
    supersedes_here = { "rma-flag-polled" },
    explanation = [[
A transfer may reach its target at any moment of its epoch. The owner's own loads and stores, and
the buffers of its MPI calls, must stay off those bytes until it knows that the epoch has ended.
Polling a flag is allowed: see rma-flag-polled.]],
  },
  {
    name = "rma-flag-polled", class = "rma", severity = "warning", standard = "12.7", family = "rma-race",
    message = "rank {rank} reads its window without MPI_Win_sync while {other_access} of rank {other_rank} may arrive",
    labels = { "the owner loads bytes {first_byte} to {last_byte} of its window",
      { remote = "this may write them at the same time" } },
    help = "if this polls a flag, call MPI_Win_sync in the loop; otherwise read after the epoch",
    explanation = [[
In the unified memory model, the owner of a window may poll a location for another rank's write.
But nothing else is promised: the bytes of the flag, and the data that it announces, may become
visible in any order. MPI_Win_sync orders them, and makes the loop correct in the separate model
too. A load that turns out to be no poll is reported as rma-local-conflict.]],
  },
  {
    name = "rma-atomic-types-differ", class = "rma", severity = "error", standard = "12.7.1", family = "rma-race",
    message = "{access} of rank {rank} and {other_access} of rank {other_rank} update the window of rank {target} as different types",
    labels = { "reaches bytes {first_byte} to {last_byte}, in no order with the other" },
    help = "use one predefined datatype for each location",
    explanation = [[
Concurrent accumulate calls are atomic element by element, and only if they use the same predefined
datatype.]],
  },
  {
    name = "rma-atomic-ops-differ", class = "rma", severity = "warning", standard = "12.2.1", family = "rma-race",
    message = "{access} of rank {rank} and {other_access} of rank {other_rank} update the window of rank {target} by different operations",
    labels = { "reaches bytes {first_byte} to {last_byte}, in no order with the other" },
    help = "use one operation for each location, or synchronise between the two",
    explanation = [[
A library may assume that concurrent accumulate calls on one location use the same operation, or
MPI_NO_OP: that is the default of the hint accumulate_ops. It can then leave one operation to the
network card and another to the processor, and the two are not atomic against each other.]],
  },
  {
    name = "rma-atomic-misaligned", class = "rma", severity = "error", standard = "12.7.1", family = "rma-race",
    message = "{access} of rank {rank} and {other_access} of rank {other_rank} update elements that overlap only in part, in the window of rank {target}",
    labels = { "reaches bytes {first_byte} to {last_byte}, in no order with the other" },
    help = "check the displacements: they count in the target's disp_unit, which may be bytes",
    explanation = [[
Concurrent accumulate calls are atomic element by element, and only if their elements begin at the
same bytes. Elements of one type that are shifted against each other get no such protection.]],
  },
  {
    name = "rma-sync-outside-epoch", class = "rma", severity = "error", standard = "12.5.4",
    message = "{call} is called outside a passive-target epoch",
    labels = { "this rank holds no lock on the window" },
    notes = { "Open MPI accepts this, but MPICH ends the program" },
    help = "put it between MPI_Win_lock_all(MPI_MODE_NOCHECK, win) and MPI_Win_unlock_all; a fence needs no MPI_Win_sync",
    explanation = [[
Like the flushes, MPI_Win_sync may be called only while the caller holds a lock on the window, on any
rank. Programs that use a shared window usually lock all of it once, for its whole life.]],
  },
  {
    name = "rma-shared-across-hosts", class = "rma", severity = "note", standard = "12.2.3",
    message = "{call} is called by ranks on different hosts",
    labels = { "ranks 0 and {rank} of the communicator share no memory" },
    notes = { "mpisim makes the window all the same; a real library does only if all ranks run on one host" },
    help = "make the window on a communicator from MPI_Comm_split_type with MPI_COMM_TYPE_SHARED",
    explanation = [[
The program must see to it that all members of a shared window can share memory. One that passes
MPI_COMM_WORLD is right on one host and fails on a cluster. This is only a note, since the program may
be meant for one host: --platform laptop runs it so.]],
  },
  {
    name = "rma-hint-broken", class = "rma", severity = "error", standard = "12.2.1",
    message = "{call} was given the hint {key}, but the ranks' values differ",
    labels = { "{argument} is {own} here, and {other} on rank 0" },
    help = "pass the same value on every rank, or leave the hint out",
    explanation = [[
The hints same_size and same_disp_unit promise that all ranks pass the same size, or the same unit. A
library may then use its own value for every target.]],
  },
}

-- Whom a call may wait for: the words of the `waits` column. A correct program must go on whether
-- the call waits for them or not. tests/waits/ makes a test of each call and role from these.
return {
  nobody = "no other process",
  members = "every member of its communicator, group, window, file or session",
  groups = "every member of its communicator, and of both groups of an intercommunicator",
  sides = "every member of both groups of the intercommunicator that it makes",
  connected = "every connected process",
  jobs = "the processes at the other end of a spawn or of a socket",
  receiver = "the receiver, to start its receive",
  sender = "the sender, to start its send",
  receivers = "the receivers of the messages in the attached buffer",
  requests = "whomever the operations of its requests wait for",
  targets = "the targets of an epoch of `MPI_Win_start`, to call `MPI_Win_post`",
  origins = "the origins of an epoch of `MPI_Win_post`, to call `MPI_Win_complete`",
  holders = "those that hold a lock which excludes the caller's",
}

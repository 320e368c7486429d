-- Objects that are never freed, and operations that are never completed.

local NEVER_RAN = "this delete callback never ran"
local LABELS_WITH_CALLBACKS = { "made here", { first_callback = NEVER_RAN },
  { second_callback = NEVER_RAN }, { third_callback = NEVER_RAN } }

--- The message for a kind of object that can have attributes.
---@param noun string
local function never_freed(noun)
  return ("{count} {count|%s|%ss} from {call} {count|was|were} never freed"):format(noun, noun)
    .. "{functions?, so delete callbacks never ran: }"
end

return {
  {
    name = "request-not-completed", class = "leak", severity = "error",
    standard = "11.2.2", family = "leak",
    message = "{count} {count|request|requests} from {call} {count|was|were} never completed",
    labels = { "started here, and neither waited for nor freed" },
    help = "call MPI_Wait or MPI_Waitall before the handle is overwritten, or free a send with "
      .. "MPI_Request_free",
    help_for = {
      python = "keep each request, and call its Wait or MPI.Request.Waitall: dropping it completes nothing",
    },
    explanation = [[
A request holds memory in the library until a wait or a successful test completes it, even if
its message arrived long ago. A loop that forgets its requests works for a while, and then
exhausts the library's pool. Each request must be completed or freed before MPI is finalised.]],
  },
  {
    name = "communicator-not-freed", class = "leak", severity = "warning",
    standard = "7.4.3", family = "leak",
    message = never_freed("communicator"),
    labels = LABELS_WITH_CALLBACKS,
    help = "call MPI_Comm_free before MPI is finalised",
    explanation = [[
MPI_Finalize frees none of the program's objects, so it does not run the delete callbacks of a
communicator's attributes either: whatever a library has cached there is never released.
Communicators are also scarce. Some libraries fail after about 2,000.]],
  },
  {
    name = "datatype-not-freed", class = "leak", severity = "warning",
    standard = "5.1.9", family = "leak",
    message = never_freed("datatype"),
    labels = LABELS_WITH_CALLBACKS,
    help = "call MPI_Type_free",
    explanation = [[
A derived datatype holds memory until it is freed. It may be freed as soon as the last call that
names it has been made: pending operations, and types that were built from it, are not affected.]],
  },
  {
    name = "window-not-freed", class = "leak", severity = "warning",
    standard = "12.2.5", family = "leak",
    message = never_freed("window"),
    labels = LABELS_WITH_CALLBACKS,
    help = "call MPI_Win_free before MPI is finalised",
    explanation = [[
MPI_Win_free is what tells each process that the others are done with its memory. Some libraries
abort in MPI_Finalize if a window is left.]],
  },
  {
    name = "object-not-freed", class = "leak", severity = "warning",
    standard = "2.5.1", family = "leak",
    message = "{count} {type} {count|object|objects} from {call} {count|was|were} never freed",
    labels = { "made here" },
    help = "free each one when the program no longer needs its handle",
    explanation = [[
Groups, operations, infos, error handlers, attribute keys and persistent requests hold memory
until they are freed. That includes those which inquiries such as MPI_Comm_group return. Most of
them may be freed while they are still in use.]],
  },
  {
    name = "file-not-closed", class = "leak", severity = "error",
    standard = "14.2.1", family = "leak",
    message = "{count} {count|file|files} from {call} {count|was|were} never closed",
    labels = { "opened here" },
    help = "call MPI_File_close",
    explanation = [[
Every file must be closed before MPI is finalised. Until then, what was written may still be in
the library's buffers.]],
  },
  {
    name = "probed-message-lost", class = "unmatched", severity = "error",
    standard = "11.2.2", family = "leak",
    message = "{count} {count|message|messages} that {call} matched {count|was|were} never "
      .. "received",
    labels = { "matched here" },
    help = "call MPI_Mrecv or MPI_Imrecv",
    explanation = [[
A matched probe takes the message out of the queue, so that no other receive can get it. The
program must then receive it through its handle.]],
  },
  {
    name = "requests-piling-up", class = "leak", severity = "warning",
    standard = "3.7.3", family = "pile",
    message = "{count} requests from {call} had piled up when the run ended",
    labels = { "started again and again, and never completed" },
    help = "complete the requests of each step with MPI_Wait or MPI_Waitall",
    explanation = [[
The run did not reach MPI_Finalize, but this line kept starting requests that nothing was
waiting for. Each holds memory in the library until it is completed or freed, so a long run
exhausts it.]],
  },
  {
    name = "communicators-piling-up", class = "leak", severity = "warning",
    standard = "7.4.3", family = "pile",
    message = "{count} communicators from {call} had piled up when the run ended",
    labels = { "made again and again, and not freed" },
    help = "make the communicator once, or free it in each step",
    explanation = [[
The run did not reach MPI_Finalize, but this line had made many communicators that were still
alive. Windows and files hold one each. Some libraries fail after about 2,000.]],
  },
}

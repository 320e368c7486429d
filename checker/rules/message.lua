-- Point-to-point messages, and waiting.

local WAITS = {
  { receives = "{ranks}: waiting for a message from {own_peers} (tag {own_tag})" },
  { sends = "{ranks}: waiting for {own_peers} to receive {own_bytes} bytes (tag {own_tag})" },
  { waits = "{ranks}: waiting for {own_peers}" },
  { finalizes = "{ranks}: already finalizing" },
  { started = "{ranks}: the operation was started here" },
  { bystander = "{ranks}: held up behind them, waiting for {own_peers}" },
  { gone = "{ranks}: gone, after this call" },
  { near_miss = "{ranks}: sent a message that does not fit, {own_difference}" },
  { cancels = "{ranks}: cancelled the partner of a call that now waits" },
  { cancelled = "{ranks}: the cancelled operation was started here" },
  { thread = "{ranks}: {own_thread}" },
  { passed = "{ranks}: already entered this collective, unlike {own_peers}" },
}

return {
  { name = "deadlock", class = "deadlock", severity = "error", standard = "3.5", family = "deadlock",
    message = "deadlock: {ranks} can never go on{unentered?, since not every member calls }"
      .. "{cancelled?, after the cancel of an }",
    labels = WAITS,
    notes = { "if MPI_Test_cancelled says so, nothing came of the {cancelled}: start it again" },
    help = "check that each of these calls has a partner with the same communicator and tag, "
      .. "and that the partner is not behind a call that waits in turn",
    help_for = {
      collective = "have every member make the same collective calls in the same order, and none of "
        .. "them wait for a rank that is already in one",
      window = "check that every member of the window makes the same collective calls, and that "
        .. "each lock, post and start is ended before its rank waits for another",
      file = "have every rank that opened the file make the same collective calls on it, in the same order",
    },
    explanation = [[No rank can go on: each waits for something that only another waiting rank, or one
that is done with MPI, could supply. This is found from the state of the run, never by a timeout. A
loop of tests or probes counts as waiting once the memory of its process repeats exactly.]] },

  {
    name = "deadlock-if-call-waits", class = "deadlock", severity = "error", standard = "2.4.2",
    family = "deadlock",
    message = "{ranks} can never go on if these calls wait as long as MPI lets them",
    labels = WAITS,
    notes = { "this run finished only because a call returned sooner than MPI promises" },
    help = "before waiting for a rank, unlock or flush what it needs, and rely on no buffer",
    explanation = [[
MPI_Win_lock_all may take each lock when it is first needed, or take all of them before it returns,
one by one and in any order. A send may wait for its receive, and a collective for every rank. A
put or accumulate may stay at its origin until it is flushed. This run finished, but a second one,
in which such calls did wait, hung at the places shown.]],
  },

  { name = "polling-given-up", class = "deadlock", severity = "note",
    message = "{ranks} polled up to {limit} times in {call} while nothing else happened",
    labels = { "this never succeeded" },
    help = "if the loop only waits, use MPI_Wait or MPI_Probe: a deadlock is then proved at once",
    explanation = [[The rank kept testing or probing, and no rank did anything that could make it
succeed. Its memory changed from poll to poll, so it may yet have left the loop by itself: this is
likely a deadlock, but is not proved. The run is given up, with exit status 3.]] },

  { name = "message-never-received", class = "unmatched", severity = "error", standard = "11.2.2",
    message = "a message to rank {dest} (tag {tag}, {data}) is never received",
    labels = { "sent here by {ranks}", { finalized = "{ranks} finalized without receiving it" },
      { cancelled = "{ranks} cancelled a receive that would have taken it" } },
    notes = { "the send returned only because it was buffered, which MPI does not promise" },
    help = "receive the message, or do not send it",
    explanation = [[Before it finalizes, a process must post the receive for every message sent to it.
A library that buffers the message lets the program finish; one that does not leaves the sender
blocked for ever.]] },

  { name = "ready-send-too-early", class = "request", severity = "error", standard = "3.4",
    message = "{call} to rank {dest} (tag {tag}) can start before its receive has",
    labels = { "sent here by {ranks}", { receive = "nothing makes this receive come first" } },
    help = "have the receiver post MPI_Irecv and then tell the sender, or use MPI_Send",
    explanation = [[A ready send promises the library that the matching receive has already been
posted, and the library may drop the message if it has not. The sender can know that only if some
communication, such as a barrier or a message, follows the receive and precedes the send.]] },

  { name = "message-truncated", class = "type", severity = "error", error = "MPI_ERR_TRUNCATE",
    standard = "3.2.4", family = "message",
    message = "a message of {bytes} bytes does not fit a receive of {room} bytes",
    labels = { "{ranks}: room for {received}", { send = "{ranks}: sends {sent}" } },
    help = "make the receive as long as the longest message, or learn the size with MPI_Probe",
    explanation = [[A receive's count is the most that it can take. A shorter message is fine, but a
longer one is an error, and the rest of its data is lost.]] },

  { name = "message-type-mismatch", class = "type", severity = "error", standard = "3.3.1", family = "message",
    message = "{sent} sent, but received as {received}",
    labels = { "{ranks}: receives {received}", { send = "{ranks}: sends {sent}" } },
    help = "use the same sequence of basic datatypes on both sides",
    explanation = [[The basic types of a message must be those that the receive names, element by
element; how derived datatypes group them does not matter. Most libraries just copy the bytes, so the
receiver silently gets other numbers than were sent.]] },

  { name = "message-bytes-as-typed", class = "type", severity = "warning", standard = "3.3.1", family = "message",
    message = "{sent} sent, but received as {received}",
    labels = { "{ranks}: receives {received}", { send = "{ranks}: sends {sent}" } },
    help = "use MPI_BYTE on both sides, or on neither",
    explanation = [[MPI_BYTE matches only MPI_BYTE. Every library accepts it against another type when
both hosts store numbers alike, which is why this is only a warning.]] },

  { name = "request-in-wrong-state", class = "request", severity = "error",
    error = "MPI_ERR_REQUEST", standard = "3.7.3, 3.9",
    message = "{call} was given a request that is {state}",
    labels = { "used here", { origin = "the request comes from here" } },
    help = "start only inactive persistent requests, complete each round before the next, "
      .. "and free or cancel only point-to-point requests while they are active",
    explanation = [[A request is inactive or active, and each call accepts only some states. Only a
persistent request that is inactive can be started. An active request of a collective, a file or a
window can be neither freed nor cancelled. A request may appear only once in one wait, and be waited
for by one thread at a time.]] },
}

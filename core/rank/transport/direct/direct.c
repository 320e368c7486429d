#include "core/rank/transport/direct/direct.h"

#include "core/rank/call/object.h"
#include "core/rank/transport/direct/handoff.h"
#include "core/rank/transport/direct/poll_offers.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/single_threaded.h>

struct peer {
    uint32_t sent;
    uint32_t received, highest_received;
};

static struct {
    int peer_count; /* 0 while the path is closed */
    int lanes_made;
    int watcher;
    uint32_t receives;
} direct;

BULKY static struct peer peers[DIRECT_RANK_LIMIT];

/* Until the simulator has made a process's lane, that memory holds an earlier run's offers. */
static bool has_lane(int process)
{
    if (process >= direct.lanes_made)
        direct.lanes_made = atomic_load(&link_channel()->lanes_made);
    return process < direct.lanes_made;
}

void direct_setup(int watcher)
{
    if (!link_settings()->direct)
        return;
    direct.peer_count = link_identity()->job_size;
    direct.watcher = watcher;
    if (!link_settings()->core_per_rank)
        return;
    while (!has_lane(direct.peer_count - 1))
        sched_yield();
    handoff_setup();
}

static struct peer *peer_of(int process)
{
    return process >= 0 && process < direct.peer_count ? &peers[process] : NULL;
}

bool direct_agree(const struct entry *send, struct buffer buffer)
{
    const struct peer *peer = peer_of(send->message.peer_process);
    return peer && link_settings()->core_per_rank && send->message.irrevocable &&
           handoff_agree(send, peer->sent + 1, buffer);
}

void direct_number(struct entry *send)
{
    struct peer *peer = peer_of(send->message.peer_process);
    send->message.sequence = peer ? ++peer->sent : 0;
}

void direct_count(const struct completion *message)
{
    struct peer *peer = message->sequence != 0 ? peer_of(message->sender.process) : NULL;
    if (peer) {
        peer->received++;
        peer->highest_received = (uint32_t)larger(peer->highest_received, message->sequence);
    }
}

static void publish(struct offer_draft draft)
{
    offer_publish(draft);
    if (!link_settings()->core_per_rank)
        return;
    /* A receiver that has just given up looking must either see the offer or be seen. */
    atomic_thread_fence(memory_order_seq_cst);
    if (!atomic_load(&link_lane(draft.destination)->self_serving))
        link_rouse();
}

static bool is_buffered(const struct entry *send)
{
    return (send->message.mode == SEND_STANDARD || send->message.mode == SEND_READY) &&
           settings_buffers(link_settings(), (int64_t)send->payload.bytes,
                            send->message.peer_process == link_identity()->process);
}

struct direct_note direct_note(const struct entry *entry)
{
    bool is_message = entry->type == ENTRY_SEND || entry->type == ENTRY_RECEIVE;
    if (!is_message || !peer_of(entry->message.peer_process))
        return (struct direct_note){DIRECT_UNKNOWN};
    if (entry->type == ENTRY_RECEIVE && entry->message.mode != RECEIVE_DATA)
        return (struct direct_note){DIRECT_UNKNOWN};
    if (entry->type == ENTRY_RECEIVE)
        return (struct direct_note){
            DIRECT_RECEIVE, entry->slot,
            .wish = {entry->message.context, entry->message.peer_process, entry->message.tag},
            .posted = direct.receives++};
    if (!is_buffered(entry))
        return (struct direct_note){DIRECT_UNKNOWN};
    struct offer_draft draft = offer_draft(entry);
    if (entry->message.irrevocable)
        publish(draft);
    return (struct direct_note){DIRECT_SEND, entry->slot, .draft = draft};
}

/* Says which of its source's messages the receive gets. False if some have been taken out of turn.
 */
static bool find_sequence(const struct direct_wait *wait, struct direct_note *receive)
{
    const struct peer *peer = &peers[receive->wish.source];
    receive->wish.sequence = peer->received + 1;
    for (const struct direct_note *other = wait->notes; other < wait->notes + wait->count; other++)
        receive->wish.sequence += other->kind == DIRECT_RECEIVE &&
                                  other->wish.source == receive->wish.source &&
                                  (int32_t)(other->posted - receive->posted) < 0;
    return peer->received == peer->highest_received && has_lane(receive->wish.source);
}

/* The simulator places output by the turn in which it finds it, so a rank may run ahead only while
 * it has printed nothing. The simulator sets the flag before it empties a pipe. */
static bool has_printed(void)
{
    int program_errno = errno;
    bool pipes_are_empty = epoll_wait(direct.watcher, &(struct epoll_event){0}, 1, 0) == 0;
    errno = program_errno;
    return !pipes_are_empty || atomic_load(&link_lane(link_identity()->process)->has_printed);
}

static bool can_foresee(struct direct_wait *wait)
{
    uint32_t receives = 0;
    for (struct direct_note *note = wait->notes; note < wait->notes + wait->count; note++) {
        if (note->kind == DIRECT_UNKNOWN ||
            (note->kind == DIRECT_RECEIVE && !find_sequence(wait, note)))
            return false;
        receives += note->kind == DIRECT_RECEIVE;
    }
    return receives > 0 && receives == wait->pending && object_count(OBJECT_WIN) == 0 &&
           object_count(OBJECT_FILE) == 0 && !has_printed();
}

struct reply *direct_ask(struct direct_wait *wait)
{
    if (!__libc_single_threaded)
        return link_ask(wait->entry);
    for (uint32_t i = 0; i < wait->count; i++)
        if (wait->notes[i].kind == DIRECT_SEND)
            publish(wait->notes[i].draft);
    if (!can_foresee(wait))
        return link_ask(wait->entry);
    wait->entry->flags |= ENTRY_QUIET;
    link_post(wait->entry);
    struct reply *reply = poll_offers_await(wait);
    if (!reply)
        link_forgo_reply();
    return reply;
}

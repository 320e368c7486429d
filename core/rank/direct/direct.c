#include "core/rank/direct.h"

#include "core/rank/direct/handoff.h"
#include "core/rank/direct/offer.h"
#include "core/rank/direct/printing.h"
#include "core/rank/direct/spread.h"
#include "core/rank/link.h"
#include "core/rank/object.h"

#include <sched.h>
#include <sys/single_threaded.h>

/* Some 50 microseconds of looking before the simulator is asked to help, and more for a long
 * message, whose sender may be busy with the one before. */
enum { LOOKS = 2048, LOOKS_PER_YIELD = 16, BYTES_PER_LOOK = 64, MOST_COUNTED_BYTES = 1 << 22 };

struct peer {
    uint32_t sent;
    uint32_t received, highest_received;
};

static struct {
    bool enabled;
    struct reply foreseen;
    struct peer peers[DIRECT_RANK_LIMIT];
} direct;

/* Until the simulator has made a process's lane, that memory holds an earlier run's offers. */
static bool has_lane(int process)
{
    return atomic_load(&link_channel()->lanes[process]) != 0;
}

void direct_setup(void)
{
    direct.enabled = link_settings()->direct;
    if (!direct.enabled)
        return;
    printing_setup();
    if (!link_settings()->roomy)
        return;
    while (!has_lane(link_identity()->job_size - 1))
        sched_yield();
    handoff_setup();
}

static struct peer *peer_of(int process)
{
    bool is_peer = direct.enabled && process >= 0 && process < link_identity()->job_size;
    return is_peer ? &direct.peers[process] : NULL;
}

bool direct_agree(const struct entry *send, struct buffer buffer)
{
    const struct peer *peer = peer_of(send->message.peer_process);
    return peer && link_settings()->roomy && send->message.irrevocable &&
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

void direct_offer(const struct entry *send)
{
    if (send->message.sequence == 0 || !send->message.irrevocable)
        return;
    offer_make(send);
    if (!link_settings()->roomy)
        return;
    /* A receiver that has just given up looking must either see the offer or be seen. */
    atomic_thread_fence(memory_order_seq_cst);
    if (!atomic_load(&link_lane(send->message.peer_process)->self_serving))
        link_rouse();
}

static bool can_foresee(const struct entry *entry)
{
    if (entry->type != ENTRY_RECEIVE || entry->message.mode != RECEIVE_DATA)
        return false;
    const struct peer *peer = peer_of(entry->message.peer_process);
    return peer && peer->received == peer->highest_received && __libc_single_threaded &&
           has_lane(entry->message.peer_process) && object_count(OBJECT_WIN) == 0 &&
           object_count(OBJECT_FILE) == 0 && !printing_is_pending();
}

static uint32_t next_sequence(const struct entry *receive)
{
    return direct.peers[receive->message.peer_process].received + 1;
}

static bool take_offer(const struct entry *receive)
{
    direct.foreseen.count = 1;
    return offer_take(receive, next_sequence(receive), direct.foreseen.completions);
}

/* Where ranks share processors, the simulator takes its turn among them, and never has to be
 * woken. */
static struct reply *yield_for_offer(const struct entry *receive)
{
    struct yielding yielding = {0};
    while (!take_offer(receive))
        if (link_is_answered() || !channel_yield(link_channel(), &yielding))
            return link_collect();
    return &direct.foreseen;
}

static bool watch_for_offer(const struct entry *receive)
{
    int source = receive->message.peer_process;
    int64_t bytes = smaller(receive->message.capacity, MOST_COUNTED_BYTES);
    for (int64_t looks = 0; looks < LOOKS + bytes / BYTES_PER_LOOK; looks++) {
        if (take_offer(receive))
            return true;
        if (link_is_answered())
            break;
        bool shares = offer_is_from_here(source);
        if (link_is_self_serving() && !shares) {
            processor_relax();
            continue;
        }
        if (link_channel()->patience == 0)
            break;
        if (shares && looks == 0 && source < link_identity()->process)
            spread_notice_sharing();
        sched_yield();
        looks += LOOKS_PER_YIELD;
    }
    return take_offer(receive);
}

/* Returns whether the receive's reply is in direct.foreseen. */
static bool foresee(const struct entry *receive, struct buffer buffer)
{
    handoff_open(receive, next_sequence(receive), buffer);
    bool foreseen = watch_for_offer(receive);
    if (handoff_close())
        return foreseen;
    while (!foreseen)
        foreseen = watch_for_offer(receive);
    if (handoff_receive(receive->message.peer_process))
        direct.foreseen.completions[0].flags = COMPLETION_IN_PLACE;
    return true;
}

/* Where each rank has a processor, the simulator sleeps while they serve themselves. */
static struct reply *spin_for_offer(const struct entry *receive, struct buffer buffer)
{
    if (foresee(receive, buffer)) {
        link_set_self_serving(true);
        return &direct.foreseen;
    }
    /* The sender must now wake the simulator. But after a message that was offered, however late,
     * the rank counts on the next one. */
    link_set_self_serving(false);
    struct reply *reply = link_collect();
    link_set_self_serving(take_offer(receive));
    return reply;
}

struct reply *direct_ask(struct entry *entry, struct buffer buffer)
{
    if (!can_foresee(entry))
        return link_ask(entry);
    entry->flags |= ENTRY_QUIET;
    link_post(entry);
    struct reply *reply =
        link_settings()->roomy ? spin_for_offer(entry, buffer) : yield_for_offer(entry);
    if (reply == &direct.foreseen)
        link_forgo_reply();
    return reply;
}

#include "core/rank/direct.h"

#include "core/rank/handoff.h"
#include "core/rank/link.h"
#include "core/rank/object.h"

#include <fcntl.h>
#include <mpi.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/single_threaded.h>
#include <unistd.h>

/* Some 50 microseconds of looking before the simulator is asked to help, and more for a long
 * message, whose sender may be busy with the one before. */
enum { LOOKS = 2048, LOOKS_PER_YIELD = 16, BYTES_PER_LOOK = 64, MOST_COUNTED_BYTES = 1 << 22 };
enum { FIRST_SPARE_DESCRIPTOR = 200 };

struct peer {
    uint32_t sent;
    uint32_t received, highest_received;
};

static struct {
    bool enabled;
    int pipes[2];
    struct peer peers[DIRECT_RANK_LIMIT];
    struct buffer expected;
    struct reply foreseen;
} direct;

void direct_setup(void)
{
    direct.enabled = link_settings()->direct;
    if (!direct.enabled)
        return;
    /* Until the simulator has made a peer's lane, that memory holds an earlier run's offers. */
    while (atomic_load(&link_channel()->lanes[link_identity()->job_size - 1]) == 0)
        sched_yield();
    handoff_setup();
    for (int i = 0; i < 2; i++)
        direct.pipes[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, FIRST_SPARE_DESCRIPTOR);
}

static struct peer *peer_of(int process)
{
    bool is_peer = direct.enabled && process >= 0 && process < link_identity()->job_size;
    return is_peer ? &direct.peers[process] : NULL;
}

bool direct_agree(const struct entry *send, struct buffer buffer)
{
    const struct peer *peer = peer_of(send->message.peer_process);
    return peer && send->message.irrevocable && handoff_agree(send, peer->sent + 1, buffer);
}

void direct_expect(struct buffer buffer)
{
    direct.expected = buffer;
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
    int self = link_identity()->process;
    struct offer *offer = &link_lane(self)->offer;
    uint32_t version = atomic_load_explicit(&offer->version, memory_order_relaxed);
    atomic_store_explicit(&offer->version, version + 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    offer->processor = sched_getcpu();
    offer->destination = send->message.peer_process;
    offer->context = send->message.context;
    offer->message = (struct completion){.source = send->message.member,
                                         .tag = send->message.tag,
                                         .sender = {self, send->site},
                                         .sequence = send->message.sequence,
                                         .bytes = (int64_t)send->payload.bytes,
                                         .signature = send->message.signature,
                                         .payload = send->payload};
    atomic_store(&offer->version, version + 2);
    if (!atomic_load(&link_lane(offer->destination)->self_serving))
        link_rouse();
}

static bool take_offer(const struct entry *receive, const struct offer *offer)
{
    const struct peer *peer = &direct.peers[receive->message.peer_process];
    struct completion *message = &direct.foreseen.completions[0];
    uint32_t version = atomic_load_explicit(&offer->version, memory_order_acquire);
    if (version % 2 != 0 || offer->message.sequence != peer->received + 1 ||
        offer->destination != link_identity()->process ||
        offer->context != receive->message.context)
        return false;
    *message = offer->message;
    atomic_thread_fence(memory_order_acquire);
    message->slot = receive->slot;
    direct.foreseen.count = 1;
    return atomic_load_explicit(&offer->version, memory_order_relaxed) == version &&
           (receive->message.tag == MPI_ANY_TAG || receive->message.tag == message->tag);
}

/* The simulator places output by the turn in which it finds it, so a rank may run ahead only while
 * it has printed nothing. The simulator sets the flag before it empties a pipe. */
static bool has_printed(void)
{
    for (int i = 0; i < 2; i++) {
        int unread = 0;
        if (ioctl(direct.pipes[i], FIONREAD, &unread) != 0 || unread > 0)
            return true;
    }
    return atomic_load(&link_lane(link_identity()->process)->has_printed);
}

static bool can_foresee(const struct entry *entry)
{
    if (entry->type != ENTRY_RECEIVE || entry->message.mode != RECEIVE_DATA)
        return false;
    const struct peer *peer = peer_of(entry->message.peer_process);
    return peer && peer->received == peer->highest_received && __libc_single_threaded &&
           object_count(OBJECT_WIN) == 0 && object_count(OBJECT_FILE) == 0 && !has_printed();
}

static bool watch_for_offer(const struct entry *receive)
{
    const struct offer *offer = &link_lane(receive->message.peer_process)->offer;
    int64_t bytes = smaller(receive->message.capacity, MOST_COUNTED_BYTES);
    for (int64_t looks = 0; looks < LOOKS + bytes / BYTES_PER_LOOK; looks++) {
        if (take_offer(receive, offer))
            return true;
        if (link_is_answered())
            break;
        if (link_is_self_serving() && offer->processor != sched_getcpu()) {
            processor_relax();
        } else if (link_channel()->patience > 0) {
            sched_yield();
            looks += LOOKS_PER_YIELD;
        } else {
            break;
        }
    }
    return take_offer(receive, offer);
}

/* Returns whether the receive's reply is in direct.foreseen. */
static bool foresee(const struct entry *receive)
{
    int source = receive->message.peer_process;
    handoff_open(receive, direct.peers[source].received + 1, direct.expected);
    bool foreseen = watch_for_offer(receive);
    if (handoff_close())
        return foreseen;
    while (!foreseen)
        foreseen = watch_for_offer(receive);
    if (handoff_receive(source))
        direct.foreseen.completions[0].flags = COMPLETION_IN_PLACE;
    return true;
}

struct reply *direct_ask(struct entry *entry)
{
    if (!can_foresee(entry))
        return link_ask(entry);
    entry->flags |= ENTRY_QUIET;
    link_post(entry);
    if (foresee(entry)) {
        link_set_self_serving(true);
        return &direct.foreseen;
    }
    /* The sender must now wake the simulator. But after a message that was offered, however late,
     * the rank counts on the next one. */
    link_set_self_serving(false);
    struct reply *reply = link_collect();
    link_set_self_serving(take_offer(entry, &link_lane(entry->message.peer_process)->offer));
    return reply;
}

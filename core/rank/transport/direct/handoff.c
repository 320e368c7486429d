#include "core/rank/transport/direct/handoff.h"

#include "core/common/envelope.h"
#include "core/rank/transport/link.h"
#include "core/rank/transport/stream.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

/* The sender waits for a late receiver for a small part of the time that a copy would take. */
enum { BYTES_PER_LOOK = 2048, MOST_LOOKS = 2048, LOOKS_BEFORE_YIELD = 1024 };

enum half { HALF_PENDING, HALF_COPIED, HALF_FAILED };

/* The low bits of a state; the rest counts the openings, so that a stale agreement fails. */
enum { CLOSED, OPEN, AGREED, PHASES = 4 };

static uint32_t opening;

static struct handoff *own_handoff(void)
{
    return &link_lane(link_identity()->process)->handoff;
}

static char *first_byte(struct buffer buffer)
{
    return (char *)buffer.address + buffer.type->true_lb;
}

static bool is_suitable(struct buffer buffer)
{
    return buffer.type && buffer.type->dense && buffer_bytes(buffer) >= STREAM_LONG_BYTES;
}

void handoff_setup(void)
{
    prctl(PR_SET_PTRACER, getppid());
}

void handoff_open(const struct offer_filter *wish, struct buffer buffer)
{
    struct handoff *handoff = own_handoff();
    /* The last sender may not have read its result yet. */
    if (!is_suitable(buffer) || atomic_load(&handoff->halves[0]) != HALF_PENDING)
        return;
    handoff->source = wish->source;
    handoff->sequence = wish->sequence;
    handoff->tag = wish->tag;
    handoff->context = wish->context;
    handoff->bytes = buffer_bytes(buffer);
    handoff->to = first_byte(buffer);
    opening += PHASES;
    atomic_store(&handoff->state, opening + OPEN);
}

bool handoff_close(void)
{
    _Atomic uint32_t *state = &own_handoff()->state;
    return atomic_load(state) % PHASES == CLOSED ||
           atomic_exchange(state, opening + CLOSED) % PHASES != AGREED;
}

static bool awaits(const struct handoff *handoff, const struct entry *send, uint32_t sequence)
{
    return handoff->sequence == sequence && handoff->context == send->message.context &&
           envelope_fits((struct source_tag){handoff->source, handoff->tag},
                         (struct source_tag){link_identity()->process, send->message.tag}) &&
           handoff->bytes >= (int64_t)send->payload.bytes;
}

bool handoff_agree(const struct entry *send, uint32_t sequence, struct buffer buffer)
{
    if (!is_suitable(buffer))
        return false;
    struct handoff *handoff = &link_lane(send->message.peer_process)->handoff;
    int64_t looks = smaller(buffer_bytes(buffer) / BYTES_PER_LOOK, MOST_LOOKS);
    uint32_t state;
    while ((state = atomic_load(&handoff->state)) % PHASES != OPEN && looks-- > 0)
        processor_relax();
    if (state % PHASES != OPEN || !awaits(handoff, send, sequence) ||
        !atomic_compare_exchange_strong(&handoff->state, &state, state - OPEN + AGREED))
        return false;
    handoff->from = first_byte(buffer);
    handoff->bytes = buffer_bytes(buffer);
    return true;
}

/* Copies this side's half, and swaps results with the other side. */
static bool copy_half(struct handoff *handoff, int other, bool sends)
{
    pid_t pid = atomic_load(&link_lane(other)->claimant);
    /* A rank always takes the same half, whose lines then stay in its processor's cache. */
    size_t middle = (size_t)handoff->bytes / 2;
    size_t start = link_identity()->process < other ? 0 : middle;
    size_t bytes = start == 0 ? middle : (size_t)handoff->bytes - middle;
    struct iovec from = {handoff->from + start, bytes}, to = {handoff->to + start, bytes};
    ssize_t moved = sends ? process_vm_writev(pid, &from, 1, &to, 1, 0)
                          : process_vm_readv(pid, &to, 1, &from, 1, 0);

    _Atomic uint32_t *theirs = &handoff->halves[!sends];
    atomic_store(&handoff->halves[sends], moved == (ssize_t)bytes ? HALF_COPIED : HALF_FAILED);
    for (int looks = 0; atomic_load(theirs) == HALF_PENDING; looks++) {
        if (looks < LOOKS_BEFORE_YIELD)
            processor_relax();
        else if (sched_yield() != 0 || kill(pid, 0) != 0)
            return false;
    }
    return atomic_exchange(theirs, HALF_PENDING) == HALF_COPIED && moved == (ssize_t)bytes;
}

bool handoff_receive(int source)
{
    return copy_half(own_handoff(), source, false);
}

bool handoff_send(int destination)
{
    return copy_half(&link_lane(destination)->handoff, destination, true);
}

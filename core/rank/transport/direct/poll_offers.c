#include "core/rank/transport/direct/poll_offers.h"

#include "core/rank/transport/direct/handoff.h"
#include "core/rank/transport/direct/migrate.h"
#include "core/rank/transport/link.h"

#include <sched.h>

/* Some 50 microseconds of looking before the simulator is asked to help, and more for a long
 * message, whose sender may be busy with the one before. */
enum { LOOKS = 2048, LOOKS_PER_YIELD = 16, BYTES_PER_LOOK = 64, MOST_COUNTED_BYTES = 1 << 22 };

struct poll_offers {
    struct direct_wait *wait;
    uint32_t seen; /* so many of its results are foreseen */
};

/* Returns whether all are. */
static bool look(struct poll_offers *poll_offers)
{
    for (; poll_offers->seen < poll_offers->wait->count; poll_offers->seen++) {
        const struct direct_note *note = &poll_offers->wait->notes[poll_offers->seen];
        struct completion *result = &poll_offers->wait->foreseen[poll_offers->seen];
        if (note->kind == DIRECT_SEND)
            *result = (struct completion){0};
        else if (!offer_take(&note->wish, result))
            return false;
        result->slot = note->slot;
    }
    return true;
}

/* Where ranks share processors, the simulator takes its turn among them, and never has to be
 * woken. */
static struct reply *yield_for_offers(struct poll_offers *poll_offers)
{
    struct yielding yielding = {0};
    while (!look(poll_offers))
        if (link_is_answered() || link_waits_long() || !channel_yield(link_channel(), &yielding))
            return link_collect();
    return NULL;
}

static bool watch(struct poll_offers *poll_offers)
{
    struct buffer buffer = poll_offers->wait->buffer;
    int64_t bytes = buffer.type ? smaller(buffer_bytes(buffer), MOST_COUNTED_BYTES) : 0;
    for (int64_t looks = 0; looks < LOOKS + bytes / BYTES_PER_LOOK; looks++) {
        if (look(poll_offers))
            return true;
        if (link_is_answered())
            break;
        int source = poll_offers->wait->notes[poll_offers->seen].wish.source;
        bool shares = offer_is_from_here(source);
        if (link_is_self_serving() && !shares) {
            processor_relax();
            continue;
        }
        if (link_channel()->spin_rounds == 0)
            break;
        if (shares && looks == 0 && source < link_identity()->process)
            migrate_if_sharing();
        sched_yield();
        looks += LOOKS_PER_YIELD;
    }
    return look(poll_offers);
}

static bool watch_with_handoff(struct poll_offers *poll_offers)
{
    const struct offer_filter *wish = &poll_offers->wait->notes[0].wish;
    handoff_open(wish, poll_offers->wait->buffer);
    bool foreseen = watch(poll_offers);
    if (handoff_close())
        return foreseen;
    while (!foreseen)
        foreseen = watch(poll_offers);
    if (handoff_receive(wish->source))
        poll_offers->wait->foreseen[0].flags = COMPLETION_IN_PLACE;
    return true;
}

/* Where each rank has a processor, the simulator sleeps while they serve themselves. */
static struct reply *spin_for_offers(struct poll_offers *poll_offers)
{
    if (poll_offers->wait->buffer.type ? watch_with_handoff(poll_offers) : watch(poll_offers)) {
        link_set_self_serving(true);
        return NULL;
    }
    /* The senders must now wake the simulator. But after messages that were offered, however late,
     * the rank counts on the next ones. */
    link_set_self_serving(false);
    struct reply *reply = link_collect();
    link_set_self_serving(look(poll_offers));
    return reply;
}

struct reply *poll_offers_await(struct direct_wait *wait)
{
    struct poll_offers poll_offers = {wait};
    return link_settings()->core_per_rank ? spin_for_offers(&poll_offers)
                                          : yield_for_offers(&poll_offers);
}

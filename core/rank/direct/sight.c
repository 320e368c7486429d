#include "core/rank/direct/sight.h"

#include "core/rank/direct/handoff.h"
#include "core/rank/direct/spread.h"
#include "core/rank/link.h"

#include <sched.h>

/* Some 50 microseconds of looking before the simulator is asked to help, and more for a long
 * message, whose sender may be busy with the one before. */
enum { LOOKS = 2048, LOOKS_PER_YIELD = 16, BYTES_PER_LOOK = 64, MOST_COUNTED_BYTES = 1 << 22 };

struct sight {
    struct direct_wait *wait;
    uint32_t seen; /* so many of its results are foreseen */
};

/* Returns whether all are. */
static bool look(struct sight *sight)
{
    for (; sight->seen < sight->wait->count; sight->seen++) {
        const struct direct_note *note = &sight->wait->notes[sight->seen];
        struct completion *result = &sight->wait->foreseen[sight->seen];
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
static struct reply *yield_for_offers(struct sight *sight)
{
    struct yielding yielding = {0};
    while (!look(sight))
        if (link_is_answered() || !channel_yield(link_channel(), &yielding))
            return link_collect();
    return NULL;
}

static bool watch(struct sight *sight)
{
    struct buffer buffer = sight->wait->buffer;
    int64_t bytes = buffer.type ? smaller(buffer_bytes(buffer), MOST_COUNTED_BYTES) : 0;
    for (int64_t looks = 0; looks < LOOKS + bytes / BYTES_PER_LOOK; looks++) {
        if (look(sight))
            return true;
        if (link_is_answered())
            break;
        int source = sight->wait->notes[sight->seen].wish.source;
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
    return look(sight);
}

static bool watch_with_handoff(struct sight *sight)
{
    const struct offer_wish *wish = &sight->wait->notes[0].wish;
    handoff_open(wish, sight->wait->buffer);
    bool foreseen = watch(sight);
    if (handoff_close())
        return foreseen;
    while (!foreseen)
        foreseen = watch(sight);
    if (handoff_receive(wish->source))
        sight->wait->foreseen[0].flags = COMPLETION_IN_PLACE;
    return true;
}

/* Where each rank has a processor, the simulator sleeps while they serve themselves. */
static struct reply *spin_for_offers(struct sight *sight)
{
    if (sight->wait->buffer.type ? watch_with_handoff(sight) : watch(sight)) {
        link_set_self_serving(true);
        return NULL;
    }
    /* The senders must now wake the simulator. But after messages that were offered, however late,
     * the rank counts on the next ones. */
    link_set_self_serving(false);
    struct reply *reply = link_collect();
    link_set_self_serving(look(sight));
    return reply;
}

struct reply *sight_await(struct direct_wait *wait)
{
    struct sight sight = {wait};
    return link_settings()->roomy ? spin_for_offers(&sight) : yield_for_offers(&sight);
}

#include "core/rank/request/look.h"

#include "core/rank/request/request.h"

enum { LINGER_NS = 20000000, FIRST_PAUSE_NS = 500, LONGEST_PAUSE_NS = 1000000000 };

static void pause_for(vtime duration)
{
    link_spend(duration);
    link_ask(&(struct entry){.type = ENTRY_PAUSE});
}

/* False if the call is to wait for an operation that is not done. */
static bool look(enum look_kind kind, uint32_t slot)
{
    struct entry entry = link_entry(ENTRY_LOOK);
    entry.look.kind = kind;
    entry.look.slot = slot;
    const struct reply *reply = link_ask(&entry);
    if (reply->count == 1 && reply->completions[0].flags & COMPLETION_NOTHING)
        return false;
    requests_take_reply(reply);
    return true;
}

void look_after_start(uint32_t slot)
{
    if (link_thread_count() > 1)
        return;
    if (link_settings()->lingers) {
        pause_for(LINGER_NS);
        look(LOOK_AT_ALL, 0);
        return;
    }
    for (vtime pause = FIRST_PAUSE_NS; !look(LOOK_AT_START, slot) && pause < LONGEST_PAUSE_NS;
         pause *= 2)
        pause_for(pause);
}

#include "core/rank/thread/stuck.h"

#include "core/rank/call/site.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

void stuck_explain(struct wait_reason reason, bool is_in_wrapper)
{
    static const struct call_info no_call = {""};
    if (!reason.what)
        return;
    struct entry entry = {.type = ENTRY_THREAD_STEP,
                          .thread_step = {THREAD_STEP_STUCK, THREAD_NOBODY}};
    entry.site = is_in_wrapper ? site_of_wrapper(&(struct call){&no_call, reason.caller})
                               : site_of_address(reason.caller);
    const struct visit *visit = reason.lock ? sync_visit_of(reason.lock) : NULL;
    if (visit && visit->caller) {
        entry.thread_step.other = (int32_t)visit->thread - 1;
        entry.thread_step.held_at = visit->site ? visit->site : site_of_address(visit->caller);
    } else if (visit && visit->thread == 0) {
        /* It was taken while there was only one thread. */
        entry.thread_step.other = 0;
    } else if (reason.awaited) {
        entry.thread_step.other = (int32_t)reason.awaited->number;
    }
    entry.thread_step.is_held = visit != NULL;
    entry.payload = link_payload_of_words(ARGUMENTS(reason.what));
    link_write(&entry);
}

/* atomics.c: the atomic and volatile accesses of a watched program. Each is a place to switch, and
 * orders threads in the strongest way, whatever order the program has asked for. */
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"
#include "core/wire/watch_filter.h"

/* The access follows at once, with no switch in between. */
void mpisim_watch_atomic(const volatile void *address, enum atomic_use use, const void *caller)
{
    static const char fences;
    const void *object = address ? (const void *)address : &fences;
    if (!scheduler_enter())
        return;
    if (scheduler_is_outermost())
        scheduler_note_poll(1);
    if (address && use & ATOMIC_RACES)
        race_for(object, RACE_ATOMIC, caller);
    else if (address && !(use & ATOMIC_HAS_RACED))
        race_note_volatile(object, use & ATOMIC_STORES, caller);
    if (use & ATOMIC_LOADS)
        sync_acquire(object);
    if (use & ATOMIC_STORES)
        sync_release(object);
    link_unlock();
}

#include "core/world/interface/timers.h"

#include <glib.h>

static bool precedes(const struct timer *a, const struct timer *b)
{
    return a->at != b->at ? a->at < b->at : a->order < b->order;
}

static void place(struct timers *timers, struct timer *timer, size_t position)
{
    timers->heap[position] = timer;
    timer->position = position;
}

/* Moves `timer` from the hole at `position` to where it belongs. */
static void sift(struct timers *timers, struct timer *timer, size_t position)
{
    for (; position > 1 && precedes(timer, timers->heap[position / 2]); position /= 2)
        place(timers, timers->heap[position / 2], position);

    for (size_t child = 2 * position; child <= timers->count; child = 2 * position) {
        if (child < timers->count && precedes(timers->heap[child + 1], timers->heap[child]))
            child++;
        if (!precedes(timers->heap[child], timer))
            break;
        place(timers, timers->heap[child], position);
        position = child;
    }
    place(timers, timer, position);
}

void timers_set(struct timers *timers, struct timer *timer, vtime at, uint64_t order)
{
    timer->at = at;
    timer->order = order;
    if (timer->position == 0) {
        timer->position = ++timers->count;
        if (timers->count >= timers->capacity) {
            timers->capacity = 2 * timers->count + 2;
            timers->heap = g_renew(struct timer *, timers->heap, timers->capacity);
        }
    }
    sift(timers, timer, timer->position);
}

void timers_unset(struct timers *timers, struct timer *timer)
{
    if (timer->position == 0)
        return;
    struct timer *last = timers->heap[timers->count--];
    if (last != timer)
        sift(timers, last, timer->position);
    timer->position = 0;
}

struct timer *timers_first(const struct timers *timers)
{
    return timers->count > 0 ? timers->heap[1] : NULL;
}

void timers_clear(struct timers *timers)
{
    g_free(timers->heap);
    *timers = (struct timers){0};
}

/* descriptors.c: reading and closing the descriptors that mpisim stands behind: those of random
 * devices and of timers. */
#include "core/rank/call/next.h"
#include "core/rank/identity/chance.h"
#include "core/rank/process/role.h"
#include "core/rank/process/timers.h"
#include "core/rank/thread/pipes.h"

#include <fcntl.h>
#include <poll.h>

static void await_timer(int descriptor)
{
    const struct timer *timer = timer_find(TIMER_DESCRIPTOR, descriptor);
    if (!timer || !role_is_simulated())
        return;
    if (fcntl(descriptor, F_GETFL) & O_NONBLOCK)
        timer_read(timer);
    else
        while (poll(&(struct pollfd){descriptor, POLLIN}, 1, -1) < 0)
            continue;
}

static long reading(forwarded *next, const long *words, bool has_capacity)
{
    bool fits = !has_capacity || (size_t)words[2] <= (size_t)words[3];
    if (fits && chance_read((int)words[0], as_pointer(words[1]), (size_t)words[2]))
        return words[2];
    if (timers_are_armed)
        await_timer((int)words[0]);
    return pipes_reading(next, words);
}

static long closing(forwarded *next, const long *words)
{
    struct timer *timer = timer_find(TIMER_DESCRIPTOR, (int)words[0]);
    if (timer)
        timer_remove(timer);
    return forward_call(next, words);
}

FORWARD(read, reading, false)
FORWARD(__read_chk, reading, true) /* NOLINT(bugprone-reserved-identifier) */
FORWARD(close, closing)

/* deadline.h: the time limits of waits. A limit that is NULL is none. */
#ifndef MPISIM_THREAD_DEADLINE_H
#define MPISIM_THREAD_DEADLINE_H

#include "core/rank/process/clock.h"
#include "core/rank/thread/kernel.h"

static inline bool deadline_is_valid(const struct timespec *until)
{
    return !until || (until->tv_nsec >= 0 && until->tv_nsec < VTIME_SECOND);
}

/* For scheduler_wait. A wait of over a year is meant to last for ever. */
static inline vtime deadline_after(vtime duration)
{
    return duration > 366L * 24 * 3600 * VTIME_SECOND ? VTIME_NEVER
                                                      : clock_now() + larger(duration, 0);
}

static inline vtime deadline_of(clockid_t clock, const struct timespec *until)
{
    return until ? deadline_after(clock_time_left(clock, until)) : VTIME_NEVER;
}

/* For a wait that the kernel makes, by its own clock. */
#define REAL_DEADLINE(clock, until) deadline_for_kernel(clock, until, &(struct timespec){0})

static inline const struct timespec *
deadline_for_kernel(clockid_t clock, const struct timespec *until, struct timespec *room)
{
    if (!until || !deadline_is_valid(until))
        return until;
    vtime left = smaller(larger(clock_time_left(clock, until), 0), VTIME_NEVER / 2);
    *room = timespec_of(kernel_time(clock) + left);
    return room;
}

/* The kernel's wait has ended with this error. Virtual time must then have passed too. */
static inline int deadline_catch_up(int error, clockid_t clock, const struct timespec *until)
{
    if (error == ETIMEDOUT && until)
        clock_spend(larger(clock_time_left(clock, until), 0));
    return error;
}

#endif

/* clock.h: time as a rank sees it. Every clock shows the rank's virtual time from an origin of its
 * own, and what the run has chosen to let it gain. Reading one takes time, and more while the
 * program does nothing else, so that a loop which waits for a time to come soon ends. */
#ifndef MPISIM_CLOCK_H
#define MPISIM_CLOCK_H

#include "core/common/base.h"

#include <time.h>

/* How often the program has read any clock, virtual or real. */
uint64_t clock_readings(void);

/* Takes back the last reading, which the program has not seen. */
void clock_forget_reading(void);

/* The rank's virtual time. These also work before the link is open. */
vtime clock_now(void);
void clock_spend(vtime duration);

/* So much of it was spent asleep, which the clocks of processor time leave out. */
void clock_note_sleep(vtime duration);

/* How long it is until the program's clock shows `deadline`: 0 or less if that is past. */
vtime clock_time_left(clockid_t id, const struct timespec *deadline);

/* The system's monotonic clock. */
vtime clock_real_ns(void);

static inline bool timespec_is_valid(const struct timespec *time)
{
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < VTIME_SECOND;
}

/* Later times than the year 2106 count as that. */
static inline vtime timespec_ns(const struct timespec *time)
{
    return smaller(larger(time->tv_sec, 0), UINT32_MAX) * VTIME_SECOND + time->tv_nsec;
}

static inline struct timespec timespec_of(vtime ns)
{
    return (struct timespec){ns / VTIME_SECOND, ns % VTIME_SECOND};
}

enum { MICROSECOND_NS = 1000, MILLISECOND_NS = 1000000 };

static inline vtime timeval_ns(const struct timeval *time)
{
    return timespec_ns(&(struct timespec){time->tv_sec}) + time->tv_usec * MICROSECOND_NS;
}

static inline struct timeval timeval_of(vtime ns)
{
    return (struct timeval){ns / VTIME_SECOND, ns % VTIME_SECOND / MICROSECOND_NS};
}

#endif

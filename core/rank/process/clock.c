#include "core/rank/process/clock.h"

#include "core/rank/languages/python.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <dlfcn.h>
#include <poll.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Each reading moves the clock, and further while the program does nothing else, so that a loop
 * that waits for a time to come soon ends. */
enum { FIRST_STEP_NS = 1, READINGS_PER_DOUBLING = 4, MOST_DOUBLINGS = 20 };

static _Atomic uint64_t readings;

static void count_reading(void)
{
    atomic_store_explicit(&readings, clock_readings() + 1, memory_order_relaxed);
}

uint64_t clock_readings(void)
{
    return atomic_load_explicit(&readings, memory_order_relaxed);
}

double impl_wtime(void)
{
    static uint32_t seen_position;
    static int64_t streak;
    if (seen_position != link_position())
        streak = 0;
    seen_position = link_position();
    count_reading();
    link_spend((vtime)FIRST_STEP_NS << smaller(streak++ / READINGS_PER_DOUBLING, MOST_DOUBLINGS));
    return (double)link_clock() / VTIME_SECOND;
}

double impl_wtick(void)
{
    return 1.0 / VTIME_SECOND;
}

/* The definition of a C library function that this file's own hides. */
#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static __typeof__(name) *_Atomic next;                                                     \
        if (!next)                                                                                 \
            next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                    \
        atomic_load(&next);                                                                        \
    })

/* Threads that never call MPI have no virtual clock, and sleep in real time. */
static bool sleeps_virtually(void)
{
    return link_is_open() && (link_knows_thread() || __libc_single_threaded);
}

/* Threads run in real time, and one that sleeps may mean to let another go first. */
static void make_way(vtime duration)
{
    enum { LONGEST_NS = 10000000 };
    if (!__libc_single_threaded && lifecycle_thread_level() >= MPI_THREAD_SERIALIZED)
        ppoll(NULL, 0, &(struct timespec){.tv_nsec = smaller(duration, LONGEST_NS)}, NULL);
}

static void sleep_virtually(vtime duration)
{
    make_way(duration);
    bool in_call = call_current() != NULL;
    if (!in_call)
        link_lock();
    link_spend(duration);
    link_ask(&(struct entry){.type = ENTRY_PAUSE});
    if (!in_call)
        link_unlock();
}

static bool is_valid(const struct timespec *time)
{
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < VTIME_SECOND;
}

static vtime nanoseconds(const struct timespec *time)
{
    return smaller(time->tv_sec, INT32_MAX) * VTIME_SECOND + time->tv_nsec;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT unsigned sleep(unsigned seconds)
{
    if (!sleeps_virtually())
        return NEXT(sleep)(seconds);
    sleep_virtually(seconds * VTIME_SECOND);
    return 0;
}

EXPORT int usleep(useconds_t microseconds)
{
    if (!sleeps_virtually())
        return NEXT(usleep)(microseconds);
    sleep_virtually((vtime)microseconds * 1000);
    return 0;
}

EXPORT int nanosleep(const struct timespec *duration, struct timespec *left)
{
    if (!sleeps_virtually() || !is_valid(duration))
        return NEXT(nanosleep)(duration, left);
    sleep_virtually(nanoseconds(duration));
    return 0;
}

EXPORT int clock_nanosleep(clockid_t id, int flags, const struct timespec *time,
                           struct timespec *left)
{
    enum { GRAIN_NS = 1000000 };
    if (!sleeps_virtually() || !is_valid(time))
        return NEXT(clock_nanosleep)(id, flags, time, left);
    vtime duration = nanoseconds(time);
    struct timespec now;
    /* Python's time.sleep has read the clock, but does not tell the program. */
    if (flags & TIMER_ABSTIME && python_is_loaded && __libc_single_threaded)
        readings--;
    /* Rounding up hides the real time that has passed since the caller worked out the deadline. */
    if (flags & TIMER_ABSTIME && NEXT(clock_gettime)(id, &now) == 0)
        duration = (larger(duration - nanoseconds(&now), 1) + GRAIN_NS - 1) / GRAIN_NS * GRAIN_NS;
    sleep_virtually(duration);
    return 0;
}

/* The real clocks stay real. They are only counted, since a loop that reads one may end by it. */
static void count_real_reading(void)
{
    link_admit(IMPURITY_READS_REAL_CLOCK);
    count_reading();
}

EXPORT int clock_gettime(clockid_t id, struct timespec *now)
{
    count_real_reading();
    return NEXT(clock_gettime)(id, now);
}

EXPORT int gettimeofday(struct timeval *now, void *zone)
{
    count_real_reading();
    return NEXT(gettimeofday)(now, zone);
}

EXPORT time_t time(time_t *now)
{
    count_real_reading();
    return NEXT(time)(now);
}

EXPORT clock_t clock(void)
{
    count_real_reading();
    return NEXT(clock)();
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

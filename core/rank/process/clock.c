#include "core/rank/process/clock.h"

#include "core/rank/call/next.h"
#include "core/rank/call/sanitizer.h"
#include "core/rank/process/calibration.h"
#include "core/rank/process/gain.h"
#include "core/rank/process/role.h"
#include "core/rank/process/sleep.h"
#include "core/rank/process/timers.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

/* 1 January 2025, in UTC. A seed picks a second of that year. */
#define FIRST_DATE INT64_C(1735689600)
enum { YEAR_SECONDS = 365 * 24 * 3600, UPTIME_SECONDS = 1000 };

/* The step doubles up to a millisecond, and then grows by as much after each LONG_STREAK. */
enum { READINGS_PER_DOUBLING = 4, MOST_DOUBLINGS = 20, LONG_STREAK = 1 << 14 };
/* A loop on the clock may be waiting for another rank, which needs its turns. */
enum { READINGS_PER_EARLY_PAUSE = 32, READINGS_PER_PAUSE = 1024 };

/* Through this it passes the program's own calls on. Since LLVM 17 the second name only jumps. */
extern const char newer_interceptor __asm__("___interceptor_clock_gettime") __attribute__((weak));
extern const char older_interceptor __asm__("__interceptor_clock_gettime") __attribute__((weak));

static _Atomic uint64_t readings;
static struct {
    vtime latest; /* of any thread, and from before the link was open */
    vtime slept;
    uint32_t seen_position;
    int64_t streak; /* of readings with no entry between them */
    struct calibration calibration;
} own;

static void count_reading(void)
{
    atomic_store_explicit(&readings, clock_readings() + 1, memory_order_relaxed);
}

uint64_t clock_readings(void)
{
    return atomic_load_explicit(&readings, memory_order_relaxed);
}

void clock_forget_reading(void)
{
    readings--;
}

static bool has_own_time(void)
{
    return link_is_open() && (link_knows_thread() || __libc_single_threaded || call_current());
}

vtime clock_now(void)
{
    if (!has_own_time())
        return own.latest;
    if (role_is_simulated())
        link_spend(larger(own.latest - link_clock(), 0));
    return own.latest = link_clock();
}

void clock_spend(vtime duration)
{
    if (!has_own_time()) {
        own.latest += smaller(duration, VTIME_NEVER / 8 - own.latest);
        return;
    }
    if (role_is_simulated() && own.latest > 0)
        clock_now();
    link_spend(duration);
}

void clock_note_sleep(vtime duration)
{
    own.slept += duration;
}

static int read_system(clockid_t id, struct timespec *now)
{
    return NEXT(clock_gettime)(id, now);
}

vtime clock_real_ns(void)
{
    struct timespec now;
    read_system(CLOCK_MONOTONIC, &now);
    return timespec_ns(&now);
}

static bool is_due_to_pause(int64_t streak)
{
    return streak % (streak < READINGS_PER_PAUSE ? READINGS_PER_EARLY_PAUSE : READINGS_PER_PAUSE) ==
           0;
}

static void take_time_to_read(vtime least_step)
{
    if (own.seen_position != link_position())
        own.streak = 0;
    count_reading();
    vtime step = (vtime)1 << smaller(own.streak / READINGS_PER_DOUBLING, MOST_DOUBLINGS);
    if (role_is_simulated())
        step = step * (1 + own.streak / LONG_STREAK) +
               calibration_time(&own.calibration, own.streak > 0);
    clock_spend(larger(step, least_step));
    if (is_due_to_pause(++own.streak) && role_is_simulated())
        sleep_give_way();
}

/* The time since the run began, as this reading shows it. */
static vtime read_elapsed(vtime least_step, bool may_gain, const void *caller)
{
    link_admit(IMPURITY_READS_CLOCK);
    take_time_to_read(least_step);
    vtime gained = may_gain ? gain_at_reading(caller) : gain_so_far();
    own.seen_position = link_position();
    if (timers_are_armed && !call_current())
        timers_check();
    return clock_now() + gained;
}

double impl_wtime(void)
{
    static vtime real_start;
    if (!link_settings()->system_clocks)
        return (double)read_elapsed(0, true, NULL) / VTIME_SECOND;
    link_admit(IMPURITY_READS_REAL_CLOCK);
    count_reading();
    if (real_start == 0)
        real_start = clock_real_ns();
    return (double)(clock_real_ns() - real_start) / VTIME_SECOND;
}

double impl_wtick(void)
{
    return 1.0 / VTIME_SECOND;
}

/* The negative ids are the processor clocks of particular processes and threads. */
static vtime origin_of(clockid_t id)
{
    uint64_t seed = link_settings()->seed;
    if (id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID)
        return -own.slept;
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_REALTIME_ALARM ||
        id == CLOCK_TAI)
        return (FIRST_DATE + (vtime)(seed % YEAR_SECONDS)) * VTIME_SECOND +
               (vtime)(seed / YEAR_SECONDS % VTIME_SECOND);
    return UPTIME_SECONDS * VTIME_SECOND;
}

vtime clock_time_left(clockid_t id, const struct timespec *deadline)
{
    if (role_is_simulated())
        return timespec_ns(deadline) - (origin_of(id) + clock_now() + gain_so_far());
    struct timespec now = {0};
    read_system(id, &now);
    return timespec_ns(deadline) - timespec_ns(&now);
}

/* A real reading is counted too, since a loop may end by it. */
static bool reads_system(void)
{
    if (role_is_simulated())
        return false;
    if (link_is_open())
        link_admit(IMPURITY_READS_REAL_CLOCK);
    count_reading();
    return true;
}

/* Its allocator reads a clock with its locks held, and even from within a look-up of ours. */
static bool is_sanitizers_own(const void *caller)
{
    enum { INTERCEPTOR_BYTES = 4096 };
    const char *interceptor = &newer_interceptor ? &newer_interceptor : &older_interceptor;
    struct dl_find_object runtime;
    /* The compiler may have put part of it before its entry. */
    return labs((intptr_t)caller - (intptr_t)interceptor) >= INTERCEPTOR_BYTES &&
           _dl_find_object((void *)&address_sanitizer, &runtime) == 0 &&
           caller >= runtime.dlfo_map_start && caller < runtime.dlfo_map_end;
}

/* Most of these show microseconds, and programs divide by the difference of two readings. */
#define READ(id) (read_elapsed(MICROSECOND_NS, true, __builtin_return_address(0)) + origin_of(id))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT int clock_gettime(clockid_t id, struct timespec *now)
{
    if (has_address_sanitizer() && id == CLOCK_MONOTONIC &&
        (!next_all_found || is_sanitizers_own(__builtin_return_address(0)))) {
        *now = (struct timespec){0};
        return 0;
    }
    if (reads_system() || id > CLOCK_TAI)
        return read_system(id, now);
    *now = timespec_of(READ(id));
    return 0;
}

EXPORT int timespec_get(struct timespec *now, int base)
{
    if (reads_system() || base != TIME_UTC)
        return NEXT(timespec_get)(now, base);
    *now = timespec_of(READ(CLOCK_REALTIME));
    return base;
}

EXPORT int gettimeofday(struct timeval *now, void *zone)
{
    /* Old programs ask for the zone alone, though the header forbids it. */
    struct timeval *volatile wanted = now;
    if (reads_system() || !wanted)
        return NEXT(gettimeofday)(now, zone);
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    *now = timeval_of(READ(CLOCK_REALTIME));
    return 0;
}

EXPORT time_t time(time_t *now)
{
    if (reads_system())
        return NEXT(time)(now);
    time_t seconds = READ(CLOCK_REALTIME) / VTIME_SECOND;
    if (now)
        *now = seconds;
    return seconds;
}

EXPORT int ftime(struct timeb *now)
{
    struct timeval time;
    gettimeofday(&time, NULL);
    *now = (struct timeb){time.tv_sec, (unsigned short)(time.tv_usec / 1000)};
    return 0;
}

EXPORT clock_t clock(void)
{
    return reads_system() ? NEXT(clock)()
                          : READ(CLOCK_PROCESS_CPUTIME_ID) / (VTIME_SECOND / CLOCKS_PER_SEC);
}

EXPORT clock_t times(struct tms *used)
{
    if (reads_system())
        return NEXT(times)(used);
    vtime tick = VTIME_SECOND / sysconf(_SC_CLK_TCK), now = READ(CLOCK_MONOTONIC);
    if (used)
        *used = (struct tms){(now - origin_of(CLOCK_MONOTONIC) - own.slept) / tick};
    return now / tick;
}

/* The counts of pages and switches differ from run to run. The size is one to divide by. */
EXPORT int getrusage(__rusage_who_t who, struct rusage *used)
{
    enum { RESIDENT_KIBIBYTES = 1 << 16 };
    if (reads_system() || (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN))
        return NEXT(getrusage)(who, used);
    *used = (struct rusage){0};
    if (who != RUSAGE_CHILDREN) {
        used->ru_utime = timeval_of(READ(CLOCK_PROCESS_CPUTIME_ID));
        used->ru_maxrss = RESIDENT_KIBIBYTES;
    }
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

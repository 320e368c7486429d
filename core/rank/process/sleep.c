#include "core/rank/process/sleep.h"

#include "core/rank/call/call.h"
#include "core/rank/call/next.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/clock.h"
#include "core/rank/process/role.h"
#include "core/rank/process/timers.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/transport/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/single_threaded.h>
#include <threads.h>
#include <unistd.h>

static THREAD_LOCAL const sigset_t *mask_of_attempts; /* only while it sleeps between them */

static bool has_turns(void)
{
    return scheduler_is_on || (link_is_open() && (link_knows_thread() || __libc_single_threaded));
}

static void pause_for(vtime duration)
{
    if (scheduler_sleep(duration))
        return;
    bool in_call = call_current() != NULL;
    if (!in_call)
        link_lock();
    clock_spend(duration);
    link_ask(&(struct entry){.type = ENTRY_PAUSE, .pause.sleeps = role_is_simulated()});
    if (!in_call)
        link_unlock();
}

void sleep_give_way(void)
{
    const struct call *call = call_current();
    /* In any other call, it is a callback or a signal handler that reads the clock. */
    if (has_turns() && (!call || strcmp(call->info->name, "MPI_Wtime") == 0))
        pause_for(0);
}

/* Timers ring on the way, and it ends early at the first of them. */
static void sleep_for(vtime duration)
{
    bool times = timers_are_armed && !call_current();
    if (times) {
        timers_hold();
        duration = larger(smaller(duration, timers_next_in_sleep() - clock_now()), 0);
    }
    pause_for(duration);
    clock_note_sleep(duration);
    if (times) {
        timers_note_sleep(duration);
        timers_release();
    }
}

bool sleep_takes_over(vtime limit)
{
    return limit != 0 && role_is_simulated() && role_may_speak() &&
           (limit != VTIME_NEVER || (timers_are_armed && timers_next_in_sleep() != VTIME_NEVER));
}

static int await_signal(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask)
{
    return NEXT(ppoll)(NULL, 0, limit, mask);
}

/* Signals are held back between attempts, so that the kernel says whether one breaks off the call.
 */
int sleep_attempting(struct attempt *attempt, vtime limit)
{
    enum { SHORTEST_NS = 100000, SHARE_OF_WAIT = 4 };
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    static const struct timespec at_once = {0};
    sigset_t held, own_mask;
    sigfillset(&held);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&held, faults[i]);
    pthread_sigmask(SIG_BLOCK, &held, &own_mask);
    const sigset_t *mask = attempt->mask ? attempt->mask : &own_mask;

    int result;
    for (vtime start = clock_now();;) {
        vtime waited = clock_now() - start;
        vtime slice = smaller(larger(waited / SHARE_OF_WAIT, SHORTEST_NS), limit - waited);
        slice = larger(smaller(slice, timers_next_in_sleep() - clock_now()), 0);
        struct timespec real = timespec_of(attempt->is_external ? slice : 0);
        if ((result = attempt->make(attempt, &real, mask)) != 0 ||
            (attempt->make != await_signal && (result = await_signal(NULL, &at_once, mask)) != 0) ||
            waited >= limit)
            break;
        mask_of_attempts = mask;
        sleep_for(slice);
        mask_of_attempts = NULL;
    }
    int cause = errno;
    pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
    errno = cause;
    return result;
}

bool sleep_lets_in(int signal)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return !sigismember(mask_of_attempts ? mask_of_attempts : &blocked, signal);
}

/* Returns what is left if a signal has broken it off, and otherwise 0. */
static vtime sleep_virtually(vtime duration)
{
    if (!timers_are_armed || !sleep_takes_over(duration)) {
        sleep_for(duration);
        return 0;
    }
    vtime end = clock_now() + duration;
    bool is_whole = sleep_attempting(&(struct attempt){await_signal}, duration) == 0;
    return is_whole ? 0 : larger(end - clock_now(), 1);
}

/* Without turns to take, nothing else can stand for the time, which children may need. */
static vtime sleep_anyhow(vtime duration)
{
    if (has_turns() && !link_settings()->system_clocks)
        return sleep_virtually(duration);
    struct timespec whole = timespec_of(duration), left = {0};
    vtime rest = NEXT(nanosleep)(&whole, &left) == 0 ? 0 : larger(timespec_ns(&left), 1);
    if (has_turns()) {
        pause_for(duration);
    } else if (role_is_simulated()) {
        clock_spend(larger(duration - rest, 0));
        clock_note_sleep(larger(duration - rest, 0));
    }
    return rest;
}

static int fail_if_left(vtime rest, struct timespec *left)
{
    if (rest == 0)
        return 0;
    if (left)
        *left = timespec_of(rest);
    errno = EINTR;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT unsigned sleep(unsigned seconds)
{
    vtime rest = sleep_anyhow(seconds * VTIME_SECOND);
    fail_if_left(rest, NULL);
    return (unsigned)((rest + VTIME_SECOND / 2) / VTIME_SECOND);
}

EXPORT int usleep(useconds_t microseconds)
{
    return fail_if_left(sleep_anyhow((vtime)microseconds * MICROSECOND_NS), NULL);
}

EXPORT int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return timespec_is_valid(duration) ? fail_if_left(sleep_anyhow(timespec_ns(duration)), left)
                                       : NEXT(nanosleep)(duration, left);
}

EXPORT int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    return timespec_is_valid(duration) ? nanosleep(duration, left) : -2;
}

EXPORT int clock_nanosleep(clockid_t id, int flags, const struct timespec *time,
                           struct timespec *left)
{
    if (!timespec_is_valid(time) || !(has_turns() || role_is_simulated()))
        return NEXT(clock_nanosleep)(id, flags, time, left);
    vtime duration = timespec_ns(time);
    if (flags & TIMER_ABSTIME) {
        left = NULL;
        duration = larger(clock_time_left(id, time), 1);
        /* Python's time.sleep has read the clock, but does not tell the program. */
        if (python_is_loaded && __libc_single_threaded)
            clock_forget_reading();
        /* Rounding up hides the real time that has passed since the caller's reading. */
        if (!role_is_simulated())
            duration = (duration + MILLISECOND_NS - 1) / MILLISECOND_NS * MILLISECOND_NS;
    }
    int program_errno = errno;
    int error = fail_if_left(sleep_anyhow(duration), left) ? EINTR : 0;
    errno = program_errno;
    return error;
}

EXPORT int pause(void)
{
    return sleep_takes_over(VTIME_NEVER)
               ? sleep_attempting(&(struct attempt){await_signal}, VTIME_NEVER)
               : NEXT(pause)();
}

EXPORT int sigsuspend(const sigset_t *mask)
{
    return sleep_takes_over(VTIME_NEVER)
               ? sleep_attempting(&(struct attempt){await_signal, mask}, VTIME_NEVER)
               : NEXT(sigsuspend)(mask);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

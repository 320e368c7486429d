#include "core/rank/thread/semaphores.h"

#include "core/rank/call/call.h"
#include "core/rank/languages/python.h"
#include "core/rank/process/signals.h"
#include "core/rank/process/sleep.h"
#include "core/rank/process/timers.h"
#include "core/rank/thread/baton.h"
#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/locks.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/thread/timekeeper.h"
#include "core/rank/transport/link.h"

#include <limits.h>
#include <semaphore.h>
#include <sys/wait.h>

/* How glibc lays out what it has no call to ask for. Shared memory has fixed that. */
struct semaphore_layout {
    uint64_t value;
    int is_shared;
};

void semaphores_note_timer(void)
{
    if (!scheduler_enter())
        return;
    for (uint32_t number = 0; number < scheduler_thread_count(); number++)
        if (scheduler_thread(number)->awaits_semaphore)
            scheduler_wake(scheduler_thread(number)->object, INT_MAX);
    link_unlock();
}

bool semaphores_block_main_thread(void)
{
    if (!scheduler_enter())
        return false;
    bool waits = thread_self->number > 0 && scheduler_thread(0)->awaits_semaphore;
    link_unlock();
    return waits;
}

void semaphores_await_handlers(void)
{
    link_lock();
    for (uint32_t number = 0; number < scheduler_thread_count(); number++)
        baton_await_handlers(scheduler_thread(number));
    link_unlock();
}

static bool expects_signal_from_child(void)
{
    struct sigaction action;
    return sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN &&
           KERNEL(SYS_waitid, P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT, NULL) == 0;
}

/* False once the deadline has passed. */
static bool await_post(const sem_t *semaphore, vtime deadline, const void *caller)
{
    enum { LOOK_FOR_CHILD_NS = 10 * MILLISECOND_NS };
    vtime end = scheduler_is_outermost() ? smaller(deadline, timers_next_in_sleep()) : deadline;
    if (end == VTIME_NEVER && expects_signal_from_child())
        end = clock_now() + LOOK_FOR_CHILD_NS;
    bool is_shared = ((const struct semaphore_layout *)semaphore)->is_shared;
    thread_self->awaits_semaphore = true;
    struct wait_reason reason = {"a semaphore", caller, .is_cancellable = true};
    bool is_woken =
        is_shared ? locks_poll_shared(semaphore, end) : scheduler_wait(semaphore, end, reason);
    thread_self->awaits_semaphore = false;
    if (!is_woken && end < deadline && timers_are_armed) {
        link_unlock();
        timers_check();
        link_lock();
        /* If this thread blocks a timer's signal, the kernel gives it to any other. */
        semaphores_await_handlers();
    }
    return is_woken || end < deadline;
}

/* Python's locks are semaphores, and get no turns. It tries them with the interpreter held, where
 * no thread can overtake, and whether it then waits depends on time, which no schedule repeats. */
static void race_for_semaphore(sem_t *semaphore, const void *caller)
{
    enum caller_kind kind = caller_kind_of(caller);
    if (kind != CALLER_OPENMP && !(kind == CALLER_LIBRARY && python_is_loaded))
        race_for(semaphore, RACE_LOCK, caller);
}

static int fail(int error)
{
    errno = error;
    return -1;
}

/* The caller holds link_lock, which this lets go of. */
static int await(sem_t *semaphore, vtime deadline, const void *caller)
{
    int program_errno = errno;
    uint32_t breaks = signals_breaks();
    race_for_semaphore(semaphore, caller);
    for (bool has_waited = false; NEXT(sem_trywait)(semaphore) != 0; has_waited = true) {
        if (has_waited && signals_breaks() != breaks) {
            link_unlock();
            return fail(EINTR);
        }
        bool goes_on = await_post(semaphore, deadline, caller);
        scheduler_leave_and_test_cancel();
        if (!goes_on)
            return fail(ETIMEDOUT);
        link_lock();
    }
    sync_acquire(semaphore);
    link_unlock();
    errno = program_errno;
    return 0;
}

/* Like scheduler_enter. A thread that is alone, and would keep a timer from ringing, is given the
 * timekeeper for company, and so waits like any other. */
static bool enter_to_wait(sem_t *semaphore)
{
    if (scheduler_enter())
        return true;
    return timers_are_armed && !call_current() && sleep_takes_over(VTIME_NEVER) &&
           (uint32_t)((const struct semaphore_layout *)semaphore)->value == 0 &&
           timekeeper_start() && scheduler_enter();
}

static int catch_up(int result, clockid_t clock, const struct timespec *until)
{
    deadline_catch_up(result == 0 ? 0 : errno, clock, until);
    return result;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORT int sem_wait(sem_t *semaphore)
{
    return enter_to_wait(semaphore) ? await(semaphore, VTIME_NEVER, CALLER)
                                    : NEXT(sem_wait)(semaphore);
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *until)
{
    if (deadline_is_valid(until) && enter_to_wait(semaphore))
        return await(semaphore, deadline_of(CLOCK_REALTIME, until), CALLER);
    return catch_up(NEXT(sem_timedwait)(semaphore, REAL_DEADLINE(CLOCK_REALTIME, until)),
                    CLOCK_REALTIME, until);
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until)
{
    if (deadline_is_valid(until) && enter_to_wait(semaphore))
        return await(semaphore, deadline_of(clock, until), CALLER);
    return catch_up(NEXT(sem_clockwait)(semaphore, clock, REAL_DEADLINE(clock, until)), clock,
                    until);
}

EXPORT int sem_trywait(sem_t *semaphore)
{
    if (!scheduler_enter())
        return NEXT(sem_trywait)(semaphore);
    race_for_semaphore(semaphore, CALLER);
    int result = NEXT(sem_trywait)(semaphore);
    if (result == 0)
        sync_acquire(semaphore);
    else if (scheduler_is_outermost())
        scheduler_note_poll(1);
    link_unlock();
    return result;
}

/* A signal handler may call it, at any point of the library. */
EXPORT int sem_post(sem_t *semaphore)
{
    bool has_entered = scheduler_enter();
    int result = NEXT(sem_post)(semaphore);
    if (has_entered && scheduler_is_outermost()) {
        sync_release(semaphore);
        scheduler_note_poll(scheduler_wake(semaphore, 1) > 0 ? SCHEDULER_SPIN : 1);
    } else if (scheduler_is_on) {
        scheduler_stir(semaphore);
    }
    if (has_entered)
        link_unlock();
    return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* waits.c: conditions, barriers and yields. */
#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/locks.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <limits.h>

/* How glibc lays out what it has no call to ask for. Shared memory has fixed that. */
enum { CONDITION_SHARED = 1, CONDITION_MONOTONIC = 2 };

struct barrier_layout {
    unsigned entered, round, count;
    int is_shared;
};

/* x86-64 also has these functions in a version for an older layout, which dlsym may return. */
#define NEXT_CONDITION(name)                                                                       \
    __extension__({                                                                                \
        static __typeof__(name) *_Atomic current;                                                  \
        if (!current)                                                                              \
            current = (__typeof__(name) *)next_of_version(#name, (void *)NEXT(name));              \
        atomic_load(&current);                                                                     \
    })

static void *next_of_version(const char *name, void *otherwise)
{
#ifdef __x86_64__
    void *current = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    return current ? current : otherwise;
#else
    return otherwise;
#endif
}

static bool enter_for_condition(const pthread_cond_t *condition)
{
    return !(condition->__data.__wrefs & CONDITION_SHARED) && scheduler_enter();
}

/* The mutex makes the order: a signal without it tells the waiter nothing for sure. But a program
 * may take it so, and then that is assumed. */
static int await_condition(pthread_cond_t *condition, pthread_mutex_t *mutex, vtime deadline,
                           const void *caller)
{
    bool is_runtime = caller_kind_of(caller) == CALLER_OPENMP;
    int error = locks_give_mutex(mutex, caller);
    if (!error) {
        bool is_signalled = scheduler_wait(condition, deadline,
                                           (struct wait_reason){is_runtime ? NULL : "a condition",
                                                                caller, .is_cancellable = true});
        if (is_signalled && !is_runtime)
            sync_acquire(condition);
        error = locks_take_mutex(mutex, VTIME_NEVER, caller);
        error = error || is_signalled ? error : ETIMEDOUT;
    }
    scheduler_leave_and_test_cancel();
    return error;
}

static int signal_condition(pthread_cond_t *condition, int most, const void *caller)
{
    if (scheduler_wake(condition, most) > 0)
        locks_note_given(condition, caller);
    link_unlock();
    return 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return enter_for_condition(condition) ? await_condition(condition, mutex, VTIME_NEVER, CALLER)
                                          : NEXT_CONDITION(pthread_cond_wait)(condition, mutex);
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  const struct timespec *until)
{
    clockid_t clock =
        condition->__data.__wrefs & CONDITION_MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    if (deadline_is_valid(until) && enter_for_condition(condition))
        return await_condition(condition, mutex, deadline_of(clock, until), CALLER);
    return deadline_catch_up(
        NEXT_CONDITION(pthread_cond_timedwait)(condition, mutex, REAL_DEADLINE(clock, until)),
        clock, until);
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  clockid_t clock, const struct timespec *until)
{
    if (deadline_is_valid(until) && enter_for_condition(condition))
        return await_condition(condition, mutex, deadline_of(clock, until), CALLER);
    return deadline_catch_up(
        NEXT(pthread_cond_clockwait)(condition, mutex, clock, REAL_DEADLINE(clock, until)), clock,
        until);
}

EXPORT int pthread_cond_signal(pthread_cond_t *condition)
{
    return enter_for_condition(condition) ? signal_condition(condition, 1, CALLER)
                                          : NEXT_CONDITION(pthread_cond_signal)(condition);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return enter_for_condition(condition) ? signal_condition(condition, INT_MAX, CALLER)
                                          : NEXT_CONDITION(pthread_cond_broadcast)(condition);
}

EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    struct barrier_layout *layout = (struct barrier_layout *)barrier;
    if (layout->is_shared || !scheduler_enter())
        return NEXT(pthread_barrier_wait)(barrier);
    /* One that is quick to enter the next round must not tell those who still leave this one. */
    struct visit *rounds = sync_visit_of(barrier);
    const char *round = (const char *)barrier + 2 + rounds->was_asked;
    sync_release(round);
    bool is_last = scheduler_count_waiting(round) + 1U == layout->count;
    if (is_last) {
        rounds->was_asked = !rounds->was_asked;
        scheduler_wake(round, INT_MAX);
    } else {
        scheduler_wait(round, VTIME_NEVER, (struct wait_reason){"a barrier", CALLER});
    }
    sync_acquire(round);
    link_unlock();
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

EXPORT int sched_yield(void)
{
    if (!scheduler_enter())
        return NEXT(sched_yield)();
    if (scheduler_is_outermost()) {
        scheduler_note_poll(SCHEDULER_SPIN);
        if (caller_kind_of(CALLER) != CALLER_OPENMP)
            sync_note_sleep();
    } else {
        NEXT(sched_yield)();
    }
    link_unlock();
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

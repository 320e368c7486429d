/* waits.c: conditions, semaphores, barriers and yields. */
#include "core/rank/languages/python.h"
#include "core/rank/process/timers.h"
#include "core/rank/thread/baton.h"
#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/locks.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/semaphores.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <limits.h>
#include <semaphore.h>

/* How glibc lays out what it has no call to ask for. Shared memory has fixed that. */
enum { CONDITION_SHARED = 1, CONDITION_MONOTONIC = 2 };

struct semaphore_layout {
    uint64_t value;
    int is_shared;
};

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

static void leave_and_test_cancel(void)
{
    bool is_outermost = scheduler_is_outermost();
    link_unlock();
    if (is_outermost)
        pthread_testcancel();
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
    leave_and_test_cancel();
    return error;
}

static int signal_condition(pthread_cond_t *condition, int most, const void *caller)
{
    if (scheduler_wake(condition, most) > 0)
        locks_note_given(condition, caller);
    link_unlock();
    return 0;
}

void semaphores_note_timer(void)
{
    if (!scheduler_enter())
        return;
    for (uint32_t number = 0; number < scheduler_thread_count(); number++)
        if (scheduler_thread(number)->awaits_semaphore)
            scheduler_wake(scheduler_thread(number)->object, INT_MAX);
    link_unlock();
}

/* If this thread blocks a timer's signal, the kernel gives it to any other. */
static void ring_timers(void)
{
    link_unlock();
    timers_check();
    link_lock();
    for (uint32_t number = 0; number < scheduler_thread_count(); number++)
        baton_await_handlers(scheduler_thread(number));
}

static bool await_post(const sem_t *semaphore, vtime deadline, const void *caller)
{
    vtime end = scheduler_is_outermost() ? smaller(deadline, timers_next()) : deadline;
    thread_self->awaits_semaphore = true;
    bool is_woken = scheduler_wait(
        semaphore, end, (struct wait_reason){"a semaphore", caller, .is_cancellable = true});
    thread_self->awaits_semaphore = false;
    if (!is_woken && end < deadline)
        ring_timers();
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

static int await_semaphore(sem_t *semaphore, vtime deadline, const void *caller)
{
    bool is_shared = ((const struct semaphore_layout *)semaphore)->is_shared;
    race_for_semaphore(semaphore, caller);
    int program_errno = errno;
    while (NEXT(sem_trywait)(semaphore) != 0) {
        bool goes_on = is_shared ? locks_poll_shared(semaphore, deadline)
                                 : await_post(semaphore, deadline, caller);
        leave_and_test_cancel();
        if (!goes_on) {
            errno = ETIMEDOUT;
            return -1;
        }
        link_lock();
    }
    sync_acquire(semaphore);
    link_unlock();
    errno = program_errno;
    return 0;
}

static int catch_up_with_semaphore(int result, clockid_t clock, const struct timespec *until)
{
    deadline_catch_up(result == 0 ? 0 : errno, clock, until);
    return result;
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

EXPORT int sem_wait(sem_t *semaphore)
{
    return scheduler_enter() ? await_semaphore(semaphore, VTIME_NEVER, CALLER)
                             : NEXT(sem_wait)(semaphore);
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *until)
{
    if (deadline_is_valid(until) && scheduler_enter())
        return await_semaphore(semaphore, deadline_of(CLOCK_REALTIME, until), CALLER);
    return catch_up_with_semaphore(
        NEXT(sem_timedwait)(semaphore, REAL_DEADLINE(CLOCK_REALTIME, until)), CLOCK_REALTIME,
        until);
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until)
{
    if (deadline_is_valid(until) && scheduler_enter())
        return await_semaphore(semaphore, deadline_of(clock, until), CALLER);
    return catch_up_with_semaphore(
        NEXT(sem_clockwait)(semaphore, clock, REAL_DEADLINE(clock, until)), clock, until);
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

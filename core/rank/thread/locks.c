#include "core/rank/thread/locks.h"

#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <limits.h>

/* Bits of glibc's objects, which static initialisers and shared memory have fixed. */
enum { MUTEX_TYPE = 3, MUTEX_ROBUST = 16, MUTEX_SHARED = 128, ONCE_RUNNING = 1, ONCE_DONE = 2 };

/* A deadline that has always passed: the lock is only tried. */
enum { NO_WAIT = -1 };

struct lock_class {
    const char *name;
    int (*try_to_take)(void *lock);
    bool (*is_shared)(const void *lock); /* then no thread of this process need ever release it */
};

static void note_taken(const void *lock, const void *caller, site_id site)
{
    if (caller_kind_of(caller) == CALLER_OPENMP)
        return;
    sync_acquire(lock);
    *sync_visit_of(lock) = (struct visit){thread_self->number + 1, caller, site};
}

void locks_note_given(const void *lock, const void *caller)
{
    if (caller_kind_of(caller) != CALLER_OPENMP)
        sync_release(lock);
}

bool locks_poll_shared(const void *object, vtime deadline)
{
    enum { POLL_NS = 1000000 };
    if (deadline <= clock_now())
        return false;
    KERNEL(SYS_nanosleep, &(struct timespec){.tv_nsec = POLL_NS}, NULL);
    scheduler_wait(object, smaller(deadline, clock_now() + POLL_NS), (struct wait_reason){0});
    return true;
}

static int take(const struct lock_class *class, void *lock, vtime deadline, const void *caller)
{
    enum caller_kind kind = caller_kind_of(caller);
    site_id site = kind == CALLER_PROGRAM ? race_for(lock, RACE_LOCK, caller) : 0;
    struct wait_reason reason = {kind == CALLER_OPENMP ? NULL : class->name, caller, lock};
    int error;
    while ((error = class->try_to_take(lock)) == EBUSY) {
        if (deadline == NO_WAIT) {
            if (scheduler_is_outermost())
                scheduler_note_poll(SCHEDULER_SPIN);
            return EBUSY;
        }
        if (!(class->is_shared(lock) ? locks_poll_shared(lock, deadline)
                                     : scheduler_wait(lock, deadline, reason)))
            return ETIMEDOUT;
    }
    if (error == 0 || error == EOWNERDEAD)
        note_taken(lock, caller, site);
    return error;
}

static int take_and_leave(const struct lock_class *class, void *lock, vtime deadline,
                          const void *caller)
{
    int error = take(class, lock, deadline, caller);
    link_unlock();
    return error;
}

/* Those that waited get the lock before this thread can take it again. */
static int hand_on_and_leave(const void *lock, int error)
{
    bool has_woken = scheduler_wake(lock, INT_MAX) > 0;
    if (scheduler_is_outermost())
        scheduler_note_poll(has_woken ? SCHEDULER_SPIN : 1);
    link_unlock();
    return error;
}

static int try_mutex(void *lock)
{
    return NEXT(pthread_mutex_trylock)(lock);
}

static int try_mutex_with_check(void *lock)
{
    const pthread_mutex_t *mutex = lock;
    int error = try_mutex(lock);
    return error == EBUSY && (mutex->__data.__kind & MUTEX_TYPE) == PTHREAD_MUTEX_ERRORCHECK &&
                   mutex->__data.__owner == thread_self->task
               ? EDEADLK
               : error;
}

static bool is_shared_mutex(const void *lock)
{
    return ((const pthread_mutex_t *)lock)->__data.__kind & (MUTEX_SHARED | MUTEX_ROBUST);
}

static int try_to_read(void *lock)
{
    return NEXT(pthread_rwlock_tryrdlock)(lock);
}

static int try_to_write(void *lock)
{
    return NEXT(pthread_rwlock_trywrlock)(lock);
}

static bool is_shared_rwlock(const void *lock)
{
    return ((const pthread_rwlock_t *)lock)->__data.__shared;
}

static int try_spin_lock(void *lock)
{
    return NEXT(pthread_spin_trylock)(lock);
}

/* A spin lock does not say whether it is shared, but one that is taken has a known holder if not.
 */
static bool is_shared_spin_lock(const void *lock)
{
    return !sync_visit_of(lock)->caller;
}

static const struct lock_class MUTEX = {"a mutex", try_mutex_with_check, is_shared_mutex},
                               TRIED_MUTEX = {"a mutex", try_mutex, is_shared_mutex},
                               READ_LOCK = {"a read lock", try_to_read, is_shared_rwlock},
                               WRITE_LOCK = {"a write lock", try_to_write, is_shared_rwlock},
                               SPIN_LOCK = {"a spin lock", try_spin_lock, is_shared_spin_lock};

int locks_take_mutex(pthread_mutex_t *mutex, vtime deadline, const void *caller)
{
    return take(&MUTEX, mutex, deadline, caller);
}

int locks_give_mutex(pthread_mutex_t *mutex, const void *caller)
{
    locks_note_given(mutex, caller);
    scheduler_wake(mutex, INT_MAX);
    return NEXT(pthread_mutex_unlock)(mutex);
}

static THREAD_LOCAL int held_without_scheduler;

bool locks_are_held(void)
{
    return held_without_scheduler != 0;
}

static int count_held(int error, int change)
{
    held_without_scheduler += error == 0 ? change : 0;
    return error;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */

#define TAKING(function, type, class, deadline)                                                    \
    EXPORT int function(type *lock)                                                                \
    {                                                                                              \
        return scheduler_enter() ? take_and_leave(&class, (void *)lock, deadline, CALLER)          \
                                 : count_held(NEXT(function)(lock), 1);                            \
    }

/* The C library's form with a clock is newer than this library may need. */
#define TAKING_BY(timed, clocked, type, class)                                                     \
    static int timed##_by(type *lock, clockid_t clock, const struct timespec *until,               \
                          const void *caller)                                                      \
    {                                                                                              \
        if (deadline_is_valid(until) && scheduler_enter())                                         \
            return take_and_leave(&class, lock, deadline_of(clock, until), caller);                \
        const struct timespec *real = REAL_DEADLINE(clock, until);                                 \
        int error =                                                                                \
            clock == CLOCK_REALTIME ? NEXT(timed)(lock, real) : NEXT(clocked)(lock, clock, real);  \
        return deadline_catch_up(count_held(error, 1), clock, until);                              \
    }                                                                                              \
    EXPORT int timed(type *lock, const struct timespec *until)                                     \
    {                                                                                              \
        return timed##_by(lock, CLOCK_REALTIME, until, CALLER);                                    \
    }                                                                                              \
    EXPORT int clocked(type *lock, clockid_t clock, const struct timespec *until)                  \
    {                                                                                              \
        return timed##_by(lock, clock, until, CALLER);                                             \
    }

#define GIVING(function, type)                                                                     \
    EXPORT int function(type *lock)                                                                \
    {                                                                                              \
        if (!scheduler_enter())                                                                    \
            return count_held(NEXT(function)(lock), -1);                                           \
        locks_note_given((const void *)lock, CALLER);                                              \
        sync_visit_of((const void *)lock)->caller = NULL;                                          \
        return hand_on_and_leave((const void *)lock, NEXT(function)(lock));                        \
    }

TAKING(pthread_mutex_lock, pthread_mutex_t, MUTEX, VTIME_NEVER)
TAKING(pthread_mutex_trylock, pthread_mutex_t, TRIED_MUTEX, NO_WAIT)
TAKING_BY(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, MUTEX)
GIVING(pthread_mutex_unlock, pthread_mutex_t)

TAKING(pthread_rwlock_rdlock, pthread_rwlock_t, READ_LOCK, VTIME_NEVER)
TAKING(pthread_rwlock_tryrdlock, pthread_rwlock_t, READ_LOCK, NO_WAIT)
TAKING_BY(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t, READ_LOCK)
TAKING(pthread_rwlock_wrlock, pthread_rwlock_t, WRITE_LOCK, VTIME_NEVER)
TAKING(pthread_rwlock_trywrlock, pthread_rwlock_t, WRITE_LOCK, NO_WAIT)
TAKING_BY(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t, WRITE_LOCK)
GIVING(pthread_rwlock_unlock, pthread_rwlock_t)

TAKING(pthread_spin_lock, pthread_spinlock_t, SPIN_LOCK, VTIME_NEVER)
TAKING(pthread_spin_trylock, pthread_spinlock_t, SPIN_LOCK, NO_WAIT)
GIVING(pthread_spin_unlock, pthread_spinlock_t)

/* The function may throw, so a thread that finds it running looks again by itself. */
EXPORT int pthread_once(pthread_once_t *once, void (*function)(void))
{
    if (!scheduler_enter())
        return NEXT(pthread_once)(once, function);
    while (*(volatile int *)once & ONCE_RUNNING)
        scheduler_note_poll(SCHEDULER_SPIN);
    bool is_first = !(*once & ONCE_DONE);
    sync_acquire(once);
    link_unlock();
    int error = NEXT(pthread_once)(once, function);
    if (is_first && scheduler_enter()) {
        sync_release(once);
        link_unlock();
    }
    return error;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses) */

#include "core/rank/thread/life.h"

#include "core/rank/buffers/frames.h"
#include "core/rank/call/memory.h"
#include "core/rank/process/role.h"
#include "core/rank/thread/accesses.h"
#include "core/rank/thread/baton.h"
#include "core/rank/thread/callers.h"
#include "core/rank/thread/deadline.h"
#include "core/rank/thread/gomp.h"
#include "core/rank/thread/gomp_futex.h"
#include "core/rank/thread/ompt.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <threads.h>

/* Only ThreadSanitizer's runtime defines it. */
extern void sanitizer_acquire(void *address) __asm__("__tsan_acquire") __attribute__((weak));

bool life_has_openmp_threads;
static pthread_key_t end_key;

bool life_controls_threads(void)
{
    return !sanitizer_acquire && !getenv(SYSTEM_THREADS_VARIABLE) && role_is_rank();
}

/* Destructors run in rounds, and this one stays for the last. */
static void end_thread(void *rounds)
{
    if ((intptr_t)rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(end_key, as_pointer((intptr_t)rounds + 1));
    } else if (scheduler_enter()) {
        sync_release(thread_self);
        /* The C library gives it to the next thread, even if this one was never joined. */
        if (accesses_are_kept() && thread_self->number > 0)
            accesses_note_free(frames_own_stack());
        scheduler_end_thread();
    }
}

void life_watch_for_end(void)
{
    static bool has_key;
    has_key = has_key || pthread_key_create(&end_key, end_thread) == 0;
    pthread_setspecific(end_key, as_pointer(1));
}

struct start {
    struct rank_thread *thread;
    void *(*function)(void *);
    int (*c11_function)(void *);
    void *argument;
};

static void *run_thread(void *pointer)
{
    struct start start = *(struct start *)pointer;
    scheduler_begin_thread(start.thread);
    free(pointer);
    sync_acquire(start.thread);
    link_unlock();
    return start.function ? start.function(start.argument)
                          : as_pointer(start.c11_function(start.argument));
}

/* The caller holds link_lock, which this lets go of. */
static int create(pthread_t *id, const pthread_attr_t *attributes, struct start start)
{
    int detach_state = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &detach_state);
    struct rank_thread *thread = start.thread = scheduler_reserve();
    thread->is_detached = detach_state == PTHREAD_CREATE_DETACHED;
    sync_release(thread);
    struct start *copy = memory_copy(&start, 1, sizeof start);
    int error = NEXT(pthread_create)(id, attributes, run_thread, copy);
    if (error) {
        free(copy);
        scheduler_vacate(thread);
    } else {
        thread->id = *id;
        scheduler_admit(thread);
    }
    link_unlock();
    return error;
}

/* Like scheduler_enter, but turns the scheduler on. */
static bool enter_to_create(void)
{
    if (scheduler_enter())
        return true;
    link_lock();
    if (scheduler_start())
        return true;
    link_unlock();
    return false;
}

static struct rank_thread *find(pthread_t id)
{
    for (uint32_t number = 0; number < scheduler_thread_count(); number++) {
        struct rank_thread *thread = scheduler_thread(number);
        if (!thread->is_vacant && pthread_equal(thread->id, id))
            return thread;
    }
    return NULL;
}

/* Returns ETIMEDOUT, or 0 once the C library can be left to join the thread. */
static int await_end(pthread_t id, vtime deadline, const void *caller)
{
    struct rank_thread *thread = find(id);
    int error = 0;
    if (thread && thread != thread_self && !thread->is_detached) {
        struct wait_reason reason = {"the end of thread", caller, .awaited = thread,
                                     .is_cancellable = true};
        while (thread->state != RUN_ENDED && !error) {
            error = scheduler_wait(thread, deadline, reason) ? 0 : ETIMEDOUT;
            link_unlock();
            pthread_testcancel();
            link_lock();
        }
        if (!error) {
            sync_acquire(thread);
            scheduler_vacate(thread);
        }
    }
    link_unlock();
    return error;
}

/* The loader's reserve for thread-local data comes out of each stack, and so do this library's
 * frames. A program that asks for a small stack has reckoned with neither. */
static const pthread_attr_t *with_spare_stack(const pthread_attr_t *attributes,
                                              pthread_attr_t *room)
{
    enum { SMALL_BYTES = 1 << 20, SPARE_BYTES = 1 << 17 };
    void *start;
    size_t bytes;
    if (!attributes || pthread_attr_getstack(attributes, &start, &bytes) != 0)
        return attributes;
    bool is_programs_own = (uintptr_t)start + bytes != 0;
    if (is_programs_own || bytes == 0 || bytes >= SMALL_BYTES)
        return attributes;
    *room = *attributes;
    pthread_attr_setstacksize(room, bytes + SPARE_BYTES);
    return room;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    pthread_attr_t room;
    attributes = with_spare_stack(attributes, &room);
    if (!enter_to_create())
        return NEXT(pthread_create)(id, attributes, function, argument);
    /* A sanitizer may stand between the runtime and this function. */
    bool is_wrapped = gomp_is_starting_team();
    bool is_gomp = gomp_futex_redirect(CALLER) ||
                   (is_wrapped && gomp_futex_redirect(NEXT_AS(const void, "GOMP_parallel")));
    bool is_openmp = is_gomp || caller_kind_of(CALLER) == CALLER_OPENMP;
    life_has_openmp_threads |= is_openmp || is_wrapped;
    /* A runtime that comes before this library, or has another tool, orders its threads unseen. */
    if (is_openmp && !(is_gomp ? is_wrapped : ompt_is_active))
        sync_lose_track();
    if (!is_wrapped)
        race_note_code((const void *)function);
    return create(id, attributes, (struct start){.function = function, .argument = argument});
}

EXPORT int thrd_create(thrd_t *id, thrd_start_t function, void *argument)
{
    if (!enter_to_create())
        return NEXT(thrd_create)(id, function, argument);
    race_note_code((const void *)function);
    struct start start = {.c11_function = function, .argument = argument};
    return create(id, NULL, start) == 0 ? thrd_success : thrd_error;
}

EXPORT int pthread_join(pthread_t id, void **result)
{
    if (scheduler_enter())
        await_end(id, VTIME_NEVER, CALLER);
    return NEXT(pthread_join)(id, result);
}

EXPORT int pthread_timedjoin_np(pthread_t id, void **result, const struct timespec *until)
{
    if (!scheduler_enter())
        return NEXT(pthread_timedjoin_np)(id, result, REAL_DEADLINE(CLOCK_REALTIME, until));
    int error = await_end(id, deadline_of(CLOCK_REALTIME, until), CALLER);
    return error ? error : NEXT(pthread_join)(id, result);
}

EXPORT int pthread_tryjoin_np(pthread_t id, void **result)
{
    if (!scheduler_enter())
        return NEXT(pthread_tryjoin_np)(id, result);
    scheduler_note_poll(SCHEDULER_SPIN);
    return await_end(id, 0, CALLER) ? EBUSY : NEXT(pthread_join)(id, result);
}

EXPORT int pthread_detach(pthread_t id)
{
    if (scheduler_enter()) {
        struct rank_thread *thread = find(id);
        if (thread)
            thread->is_detached = true;
        if (thread && thread->state == RUN_ENDED)
            scheduler_vacate(thread);
        link_unlock();
    }
    return NEXT(pthread_detach)(id);
}

/* The handler may wake a thread, so the process must not be found blocked before it has run. */
EXPORT int pthread_kill(pthread_t id, int signal)
{
    if (signal == 0 || pthread_equal(id, pthread_self()) || !scheduler_enter())
        return NEXT(pthread_kill)(id, signal);
    struct rank_thread *thread = find(id);
    /* One that is still starting would be taken for a stranger. */
    if (thread && thread->naps == 0)
        baton_await_handlers(thread);
    int error = NEXT(pthread_kill)(id, signal);
    if (thread && !error)
        baton_await_handlers(thread);
    link_unlock();
    return error;
}

/* The target finds the request when its wait has ended. */
EXPORT int pthread_cancel(pthread_t id)
{
    int error = NEXT(pthread_cancel)(id);
    if (scheduler_enter()) {
        struct rank_thread *thread = find(id);
        if (thread)
            scheduler_interrupt(thread);
        link_unlock();
    }
    return error;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

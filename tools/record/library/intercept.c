#include "tools/record/library/intercept.h"

#include "tools/record/library/directives.h"
#include "tools/record/library/force.h"
#include "tools/record/library/match_watcher.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { KNOWN_CALLERS = 1021 };

static bool is_recording, has_threads;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    if (has_threads)
        pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    if (has_threads)
        pthread_mutex_unlock(&mutex);
}

static void resolve(struct shape *shape)
{
    void *real = vendor_symbol(shape->symbol), *next = vendor_symbol(shape->symbol + 1);
    if (!real) {
        fprintf(stderr, "mpisim record: the MPI library has no %s\n", shape->symbol);
        abort();
    }
    shape->tool = next != real && vendor_is_tool(next, real) ? next : NULL;
    shape->real = real;
}

/* Asking the loader is slow, so the answers are kept: the caller, negated for the library. */
static bool is_program(const void *caller)
{
    static _Atomic word known[KNOWN_CALLERS];
    _Atomic word *place = &known[(uintptr_t)caller % KNOWN_CALLERS];
    word answer = atomic_load_explicit(place, memory_order_relaxed);
    if (labs(answer) != (word)caller)
        *place = answer = vendor_owns(caller) ? -(word)caller : (word)caller;
    return answer > 0;
}

int intercept(struct shape *shape, enum symbol_prefix entry, const void *caller, word *arguments,
              handler *handle)
{
    if (!shape->real)
        resolve(shape);
    if (entry == ENTRY_MPI && shape->tool)
        return shape->forward(shape->tool, arguments);
    if (!is_recording && handle == intercept_start_log)
        return handle(shape, arguments);
    if (!is_recording || !is_program(caller))
        return shape->forward(shape->real, arguments);
    lock();
    int error = plan ? force(shape, arguments, handle) : handle(shape, arguments);
    unlock();
    return error;
}

int invoke(const struct shape *shape, const word *arguments)
{
    unlock();
    int error = shape->forward(shape->real, arguments);
    lock();
    return error;
}

void await_turn(void)
{
    unlock();
    if (plan && plan->yields)
        sched_yield();
    lock();
}

void await_request(word request)
{
    for (bool is_complete = false; !is_complete; match_watcher_idle()) {
        unlock();
        is_complete = vendor_is_complete(request, &(struct status){0});
        lock();
        if (!is_complete)
            await_turn();
    }
}

int intercept_start_log(const struct shape *shape, word *arguments)
{
    int error = invoke(shape, arguments);
    const char *folder = getenv(LOG_FOLDER_VARIABLE);
    if (error || !folder || is_recording)
        return error;

    int rank, ranks;
    if (!vendor_identify()) {
        fputs("mpisim record: the MPI library has the ABI of neither MPICH nor Open MPI\n", stderr);
    } else if (vendor_find_rank(&rank, &ranks)) {
        is_recording = journal_open(folder, vendor.name, rank, ranks);
        if (!is_recording)
            fprintf(stderr, "mpisim record: rank %d cannot write in %s: %s\n", rank, folder,
                    strerror(errno));
        has_threads = is_recording && vendor_allows_threads();
        if (is_recording)
            directives_open(folder, rank);
        if (has_threads || plan)
            match_watcher_disable();
    }
    return error;
}

/* Polls before it were not those of a hang. Callbacks within it are still recorded. */
int intercept_finalize(const struct shape *shape, word *arguments)
{
    journal_name(shape->call, COUNTER_WAITS);
    return invoke(shape, arguments);
}

int intercept_unrecorded(const struct shape *shape, word *arguments)
{
    journal_mark_unrecorded(shape->call);
    return invoke(shape, arguments);
}

/* gomp.c: stands in front of the calls that compilers make for OpenMP's constructs: GCC's, and
 * those of Clang's of which libomp tells too late. All their arguments are integers or pointers. */
#include "core/rank/thread/gomp.h"

#include "core/rank/buffers/unset.h"
#include "core/rank/buffers/watch.h"
#include "core/rank/thread/openmp.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long entry_point(long, long, long, long, long, long, long, long, long, long, long, long);
typedef void body(void *data);

/* What is remembered of one entry point. */
struct definition {
    const char *name;
    entry_point *_Atomic global;
};

struct invocation {
    struct definition *definition;
    const void *caller;
    long words[12];
};

/* GOMP_parallel_reductions reads the first word of the data that it is given. */
struct team {
    void *first_word;
    body *function;
    void *data;
    const void *caller;
    pthread_t leader;
};

static THREAD_LOCAL struct membership {
    const char *team;
    bool is_other_round;
    bool is_starting;
} member;

bool gomp_is_starting_team(void)
{
    return member.is_starting;
}

/* The locks also exist in a version for an older layout, which dlsym may return. */
static entry_point *look_up(void *scope, const char *name)
{
    void *found =
        strncmp(name, "omp_", strlen("omp_")) == 0 ? dlvsym(scope, name, "OMP_3.0") : NULL;
    return (entry_point *)(found ? found : dlsym(scope, name));
}

/* A module that an interpreter has loaded has a runtime that only it sees, and each may have its
 * own. Code that has left by a tail call uses that of the call before. */
static entry_point *find_local(const char *name, const void *code)
{
    static THREAD_LOCAL struct link_map *latest;
    struct dl_find_object module;
    entry_point *found = NULL;
    if (_dl_find_object((void *)code, &module) == 0)
        found = look_up(module.dlfo_link_map, name);
    struct dl_find_object own, defining;
    if (found && _dl_find_object((void *)find_local, &own) == 0 &&
        _dl_find_object((void *)found, &defining) == 0 &&
        defining.dlfo_link_map != own.dlfo_link_map) {
        latest = defining.dlfo_link_map;
        return found;
    }
    void *runtime = latest ? latest : dlopen("libgomp.so.1", RTLD_LAZY);
    if (!runtime || !(found = look_up(runtime, name))) {
        fprintf(stderr, "mpisim: the program calls %s, but has no OpenMP runtime\n", name);
        abort();
    }
    return found;
}

static entry_point *find(struct definition *definition, const void *code)
{
    enum { REMEMBERED = 256 };
    static _Thread_local struct local_definition {
        const struct definition *definition;
        const void *code;
        entry_point *found;
    } remembered[REMEMBERED];
    if (definition->global)
        return definition->global;
    struct local_definition *local = &remembered[(uintptr_t)code / 4 % REMEMBERED];
    if (local->definition == definition && local->code == code)
        return local->found;
    definition->global = look_up(RTLD_NEXT, definition->name);
    if (definition->global)
        return definition->global;
    *local = (struct local_definition){definition, code, find_local(definition->name, code)};
    return local->found;
}

static long go_on_for(const struct invocation *call, const void *code)
{
    const long *w = call->words;
    return find(call->definition, code)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                        w[10], w[11]);
}

static long go_on(const struct invocation *call)
{
    return go_on_for(call, call->caller);
}

static void run_member(void *pointer)
{
    const struct team *team = pointer;
    struct membership outer = member;
    member = (struct membership){(const char *)team};
    bool leads = pthread_equal(team->leader, pthread_self());
    openmp_set_idle(false);
    openmp_acquire(member.team + TEAM_START);
    if (!leads)
        openmp_join_team((const void *)team->function);
    if (watch_is_on)
        unset_fill_stack();
    team->function(team->data);
    openmp_release(member.team + TEAM_END);
    if (leads)
        openmp_enter("the end of a parallel region", team->caller, NULL);
    else
        openmp_set_idle(true);
    member = outer;
    member.is_starting = false;
}

static long start_team(struct invocation *call, bool has_reductions)
{
    struct team team = {NULL, (body *)as_pointer(call->words[0]), as_pointer(call->words[1]),
                        call->caller, pthread_self()};
    if (has_reductions)
        team.first_word = *(void **)team.data;
    call->words[0] = (long)run_member;
    call->words[1] = (long)&team;
    openmp_release((const char *)&team + TEAM_START);
    member.is_starting = true;
    long result = go_on_for(call, (const void *)team.function);
    openmp_leave((const char *)&team + TEAM_END);
    return result;
}

/* It waits for whoever has come this way before, or for tasks alone if `object` is NULL. */
static long await(struct invocation *call, const char *what, const void *object)
{
    if (object)
        openmp_release(object);
    openmp_enter(what, call->caller, NULL);
    long result = go_on(call);
    openmp_leave(object);
    return result;
}

static const void *team_part(enum team_part part)
{
    return member.team ? member.team + part : NULL;
}

/* One that is quick to enter the next barrier must not tell those who still leave this one. */
static long pass_barrier(struct invocation *call)
{
    member.is_other_round = !member.is_other_round;
    return await(call, "an OpenMP barrier",
                 team_part(member.is_other_round ? TEAM_OTHER_ROUND : TEAM_ROUND));
}

static long keep_order(struct invocation *call)
{
    static const char of_clang;
    return await(call, "its turn in an OpenMP construct",
                 member.team ? team_part(TEAM_ORDERED) : &of_clang);
}

/* The runtime spins until the iteration that it depends on has posted. */
static long await_iteration(struct invocation *call)
{
    openmp_set_spinning(true);
    long result = keep_order(call);
    openmp_set_spinning(false);
    return result;
}

static long share_work(struct invocation *call)
{
    static const char any_team[8];
    bool is_of_clang = call->definition->name[0] == '_';
    openmp_share_work(is_of_clang ? any_team : member.team, call->caller);
    return go_on(call);
}

static const void *lock_of(const struct invocation *call, const void *unnamed)
{
    return unnamed ? unnamed : as_pointer(call->words[0]);
}

static long take_lock(struct invocation *call, const char *what, const void *unnamed)
{
    openmp_want_lock(what, lock_of(call, unnamed), call->caller);
    long result = go_on(call);
    openmp_have_lock(lock_of(call, unnamed), call->caller);
    return result;
}

static long try_lock(struct invocation *call)
{
    openmp_want_lock(NULL, lock_of(call, NULL), call->caller);
    long result = go_on(call);
    if ((int)result) {
        openmp_have_lock(lock_of(call, NULL), call->caller);
    } else if (scheduler_enter()) {
        scheduler_note_poll(SCHEDULER_SPIN);
        link_unlock();
    }
    return result;
}

/* Nothing runs in between, so the next holder still finds the release. */
static long give_lock(struct invocation *call, const void *unnamed)
{
    long result = go_on(call);
    openmp_give_lock(lock_of(call, unnamed));
    return result;
}

/* The runtime reads and writes a task's data, so that cannot say which function it is for. */
enum { TASK_KINDS = 256 };
static body *task_bodies[TASK_KINDS];

/* Tasks also run in the barrier that ends a region, when their thread is a member no more. */
static THREAD_LOCAL int running_tasks;

static void run_task(void *data, int kind)
{
    struct wait_reason construct = thread_construct;
    openmp_enter(NULL, NULL, NULL);
    openmp_begin_task((const void *)task_bodies[kind]);
    running_tasks++;
    task_bodies[kind](data);
    running_tasks--;
    openmp_end_task();
    thread_construct = construct;
}

/* clang-format off */
#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define SIXTY_FOUR(X, n) SIXTEEN(X, n##0) SIXTEEN(X, n##1) SIXTEEN(X, n##2) SIXTEEN(X, n##3)
#define EACH_KIND(X) SIXTY_FOUR(X, 10) SIXTY_FOUR(X, 11) SIXTY_FOUR(X, 12) SIXTY_FOUR(X, 13)
#define FROM_BASE_FOUR(n) ((n) / 1000 % 10 * 64 + (n) / 100 % 10 * 16 + (n) / 10 % 10 * 4 + (n) % 10)
#define DEFINE_RUNNER(n) static void run_task_##n(void *data) { run_task(data, FROM_BASE_FOUR(n)); }
#define NAME_RUNNER(n) run_task_##n,
EACH_KIND(DEFINE_RUNNER)
static body *const task_runners[TASK_KINDS] = {EACH_KIND(NAME_RUNNER)};
/* clang-format on */

static body *runner_for(body *function)
{
    for (int kind = 0; kind < TASK_KINDS; kind++) {
        if (!task_bodies[kind])
            task_bodies[kind] = function;
        if (task_bodies[kind] == function)
            return task_runners[kind];
    }
    sync_lose_track();
    return function;
}

/* A function of the program's that the runtime calls back, in the middle of a construct. */
typedef void combiner(void *into, void *from);
static THREAD_LOCAL combiner *task_copier, *reducer;

static void copy_for_task(void *into, void *from)
{
    task_copier(into, from);
    openmp_note_task_data();
}

static long create_tasks(struct invocation *call, bool is_loop)
{
    enum {
        COPIER_WORD = 2,
        MAY_DEFER_WORD = 5,
        FLAGS_WORD = 6,
        HAS_DEPENDENCES = 8,
        IS_DETACHED = 1 << 13
    };
    const void *code = as_pointer(call->words[0]);
    if (!(member.team || running_tasks > 0) || !scheduler_enter())
        return go_on_for(call, code);
    call->words[0] = (long)runner_for((body *)code);
    link_unlock();
    static bool has_detached_any;
    long flags = is_loop ? 0 : call->words[FLAGS_WORD];
    has_detached_any |= (flags & IS_DETACHED) != 0;
    openmp_create_task(flags & HAS_DEPENDENCES, call->caller);
    /* A detached task is not complete when it has run, so one that depends on it is not ready. */
    bool may_be_unready = has_detached_any && flags & HAS_DEPENDENCES;
    if (!is_loop && !(flags & IS_DETACHED) && !may_be_unready &&
        openmp_runs_task_at_once(call->caller))
        call->words[MAY_DEFER_WORD] = false;
    combiner *outer_copier = task_copier;
    task_copier = (combiner *)as_pointer(call->words[COPIER_WORD]);
    call->words[COPIER_WORD] = task_copier ? (long)copy_for_task : 0;
    long result = go_on_for(call, code);
    task_copier = outer_copier;
    if (is_loop)
        openmp_leave(NULL);
    return result;
}

static const char reductions;

static void reduce_in_tree(void *into, void *from)
{
    openmp_acquire(&reductions);
    reducer(into, from);
    openmp_release(&reductions);
}

/* In a large team, libomp has threads read each other's copies, inside a barrier. */
static long reduce(struct invocation *call)
{
    enum { REDUCER_WORD = 5, HAS_BEEN_READ = 0 };
    combiner *outer_reducer = reducer;
    reducer = (combiner *)as_pointer(call->words[REDUCER_WORD]);
    call->words[REDUCER_WORD] = reducer ? (long)reduce_in_tree : 0;
    openmp_release(&reductions);
    long result = go_on(call);
    if ((int)result == HAS_BEEN_READ)
        openmp_acquire(&reductions);
    reducer = outer_reducer;
    return result;
}

static long yield_in_task(struct invocation *call)
{
    sched_yield();
    return go_on(call);
}

#define WRAP(name, handler, ...)                                                                   \
    EXPORT entry_point wrap_##name __asm__(#name);                                                 \
    long wrap_##name(long a, long b, long c, long d, long e, long f, long g, long h, long i,       \
                     long j, long k, long l)                                                       \
    {                                                                                              \
        static struct definition definition = {#name};                                             \
        return handler(&(struct invocation) {                                                      \
            &definition, CALLER,                                                                   \
            {                                                                                      \
                a, b, c, d, e, f, g, h, i, j, k, l                                                 \
            }                                                                                      \
        } __VA_OPT__(, ) __VA_ARGS__);                                                             \
    }

#define WRAP_SCHEDULE(schedule)                                                                    \
    WRAP(GOMP_parallel_loop_##schedule, start_team, false)                                         \
    WRAP(GOMP_loop_##schedule##_start, share_work)                                                 \
    WRAP(GOMP_loop_##schedule##_next, share_work)                                                  \
    WRAP(GOMP_loop_ull_##schedule##_start, share_work)                                             \
    WRAP(GOMP_loop_ull_##schedule##_next, share_work)

/* Fortran's names end in an underscore. */
#define WRAP_LOCK(kind)                                                                            \
    WRAP(omp_set_##kind, take_lock, "an OpenMP lock", NULL)                                        \
    WRAP(omp_test_##kind, try_lock)                                                                \
    WRAP(omp_unset_##kind, give_lock, NULL)

static const uint16_t unnamed_critical, atomic_lock;

/* clang-format off */
WRAP(GOMP_parallel, start_team, false)
WRAP(GOMP_parallel_reductions, start_team, true)
WRAP(GOMP_parallel_sections, start_team, false)
WRAP(GOMP_parallel_loop_static, start_team, false)

WRAP_SCHEDULE(dynamic)
WRAP_SCHEDULE(guided)
WRAP_SCHEDULE(runtime)
WRAP_SCHEDULE(nonmonotonic_dynamic)
WRAP_SCHEDULE(nonmonotonic_guided)
WRAP_SCHEDULE(nonmonotonic_runtime)
WRAP_SCHEDULE(maybe_nonmonotonic_runtime)
WRAP(GOMP_loop_ordered_dynamic_start, share_work)
WRAP(GOMP_loop_ordered_guided_start, share_work)
WRAP(GOMP_sections_start, share_work)
WRAP(GOMP_sections_next, share_work)
WRAP(GOMP_single_start, share_work)
WRAP(__kmpc_single, share_work)
WRAP(__kmpc_dispatch_next_4, share_work)
WRAP(__kmpc_dispatch_next_4u, share_work)
WRAP(__kmpc_dispatch_next_8, share_work)
WRAP(__kmpc_dispatch_next_8u, share_work)

WRAP(GOMP_barrier, pass_barrier)
WRAP(GOMP_barrier_cancel, pass_barrier)
WRAP(GOMP_loop_end, pass_barrier)
WRAP(GOMP_loop_end_cancel, pass_barrier)
WRAP(GOMP_sections_end, pass_barrier)
WRAP(GOMP_sections_end_cancel, pass_barrier)
WRAP(GOMP_workshare_task_reduction_unregister, pass_barrier)

WRAP(GOMP_single_copy_start, keep_order)
WRAP(GOMP_single_copy_end, keep_order)
WRAP(GOMP_ordered_start, keep_order)
WRAP(GOMP_ordered_end, keep_order)
WRAP(GOMP_doacross_post, keep_order)
WRAP(GOMP_doacross_wait, await_iteration)
WRAP(GOMP_doacross_ull_post, keep_order)
WRAP(GOMP_doacross_ull_wait, await_iteration)
WRAP(__kmpc_doacross_post, keep_order)
WRAP(__kmpc_doacross_wait, keep_order)

WRAP(__kmpc_reduce, reduce)
WRAP(__kmpc_reduce_nowait, reduce)

WRAP(GOMP_critical_start, take_lock, "a critical section", &unnamed_critical)
WRAP(GOMP_critical_end, give_lock, &unnamed_critical)
WRAP(GOMP_critical_name_start, take_lock, "a critical section", NULL)
WRAP(GOMP_critical_name_end, give_lock, NULL)
WRAP(GOMP_atomic_start, take_lock, "an atomic update", &atomic_lock)
WRAP(GOMP_atomic_end, give_lock, &atomic_lock)
WRAP_LOCK(lock)
WRAP_LOCK(lock_)
WRAP_LOCK(nest_lock)
WRAP_LOCK(nest_lock_)

WRAP(GOMP_task, create_tasks, false)
WRAP(GOMP_taskloop, create_tasks, true)
WRAP(GOMP_taskloop_ull, create_tasks, true)
WRAP(GOMP_taskwait, await, "its tasks", NULL)
WRAP(GOMP_taskwait_depend, await, "its tasks", NULL)
WRAP(GOMP_taskgroup_end, await, "its tasks", NULL)
WRAP(GOMP_taskyield, yield_in_task)
/* clang-format on */

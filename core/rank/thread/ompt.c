/* ompt.c: LLVM's OpenMP runtime tells of its constructs through the tool interface (OpenMP 5.0,
 * chapter 4). GCC has no header for that, so the few numbers are here. */
#include "core/rank/thread/ompt.h"

#include "core/rank/call/next.h"
#include "core/rank/thread/life.h"
#include "core/rank/thread/openmp.h"

enum {
    ON_PARALLEL_BEGIN = 3,
    ON_TASK_CREATE = 5,
    ON_TASK_SCHEDULE = 6,
    ON_IMPLICIT_TASK = 7,
    ON_SYNC_REGION_WAIT = 16,
    ON_MUTEX_RELEASED = 17,
    ON_SYNC_REGION = 23,
    ON_MUTEX_ACQUIRE = 26,
    ON_MUTEX_ACQUIRED = 27,
};
enum { SCOPE_BEGIN = 1, REGION_TASKWAIT = 5, REGION_TASKGROUP = 6, REGION_REDUCTION = 7 };
enum { TASK_SWITCH = 7, MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };

/* A team's data is its name. That of an implicit task is the same, plus the round of its barriers;
 * that of an explicit one is its code. */
typedef const char *tool_data;
enum { NAME_BYTES = 8 };

static const char *team_of(tool_data task)
{
    return task - (uintptr_t)task % NAME_BYTES;
}

static void parallel_begins(tool_data *task, const void *frame, tool_data *team)
{
    *team = (const char *)task;
    openmp_release(*team + TEAM_START);
}

static void implicit_task_changes(int endpoint, const tool_data *team, tool_data *task)
{
    if (endpoint != SCOPE_BEGIN || !team || !*team)
        return;
    *task = *team;
    openmp_acquire(*team + TEAM_START);
}

static void region_changes(int kind, int endpoint, const tool_data *team, tool_data *task,
                           const void *caller)
{
    bool awaits_tasks = kind == REGION_TASKWAIT || kind == REGION_TASKGROUP;
    bool is_barrier = !awaits_tasks && kind != REGION_REDUCTION && task && *task;
    bool is_other_round = is_barrier && *task != team_of(*task);
    const char *round = is_barrier ? team_of(*task) + TEAM_ROUND + is_other_round : NULL;
    if (endpoint == SCOPE_BEGIN) {
        if (round)
            openmp_release(round);
        /* Only the leader is given a place for the barrier at the end of a region. */
        openmp_set_idle(!caller);
        if (caller && kind != REGION_TASKGROUP)
            openmp_enter(awaits_tasks ? "its tasks" : "an OpenMP barrier", caller, NULL);
        return;
    }
    openmp_set_idle(false);
    openmp_leave(round);
    if (round)
        *task = team_of(*task) + !is_other_round;
}

static THREAD_LOCAL int task_waits;

static void wait_changes(int kind, int endpoint)
{
    if (kind != REGION_TASKWAIT && kind != REGION_TASKGROUP)
        return;
    task_waits += endpoint == SCOPE_BEGIN ? 1 : -1;
    openmp_set_spinning(endpoint == SCOPE_BEGIN);
}

static void task_is_created(tool_data *creator, const void *frame, tool_data *task, int flags,
                            int has_dependences, const void *caller)
{
    *task = caller;
    openmp_create_task(has_dependences, caller);
}

static void task_is_scheduled(tool_data *prior, int status, const tool_data *next)
{
    openmp_end_task();
    openmp_set_spinning(task_waits > 0 && status != TASK_SWITCH);
    if (next && status == TASK_SWITCH)
        openmp_begin_task(*next);
}

static void mutex_is_wanted(int kind, unsigned hint, unsigned implementation, const void *lock,
                            const void *caller)
{
    /* The calls for locks have wrappers. */
    if (kind >= MUTEX_CRITICAL && kind != MUTEX_ORDERED)
        openmp_want_lock("a critical section", lock, caller);
}

static void mutex_is_acquired(int kind, const void *lock, const void *caller)
{
    openmp_have_lock(lock, caller);
}

static void mutex_is_released(int kind, const void *lock)
{
    openmp_give_lock(lock);
}

typedef void any_function(void);

static int initialize(any_function *(*look_up)(const char *name))
{
    static const struct {
        int event;
        any_function *callback;
    } callbacks[] = {
        {ON_PARALLEL_BEGIN, (any_function *)parallel_begins},
        {ON_IMPLICIT_TASK, (any_function *)implicit_task_changes},
        {ON_SYNC_REGION, (any_function *)region_changes},
        {ON_SYNC_REGION_WAIT, (any_function *)wait_changes},
        {ON_TASK_CREATE, (any_function *)task_is_created},
        {ON_TASK_SCHEDULE, (any_function *)task_is_scheduled},
        {ON_MUTEX_ACQUIRE, (any_function *)mutex_is_wanted},
        {ON_MUTEX_ACQUIRED, (any_function *)mutex_is_acquired},
        {ON_MUTEX_RELEASED, (any_function *)mutex_is_released},
    };
    int (*set)(int, any_function *) = (int (*)(int, any_function *))look_up("ompt_set_callback");
    for (size_t i = 0; i < COUNT_OF(callbacks); i++)
        set(callbacks[i].event, callbacks[i].callback);
    ompt_is_active = true;
    return true;
}

static void finalize(void)
{
}

struct tool {
    int (*initialize)(any_function *(*look_up)(const char *name));
    void (*finalize)(void);
    tool_data data;
};

bool ompt_is_active;

EXPORT struct tool *ompt_start_tool(unsigned version, const char *runtime);

/* Threads that are left to the system are left to any other tool too, such as Archer. */
struct tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static struct tool tool = {initialize, finalize};
    if (life_controls_threads())
        return &tool;
    return NEXT(ompt_start_tool) ? NEXT(ompt_start_tool)(version, runtime) : NULL;
}

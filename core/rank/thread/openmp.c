#include "core/rank/thread/openmp.h"

#include "core/rank/call/call.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

enum { FRESH_VISITS = 4, TASK_PLACES = 64 };

static struct {
    char created, ended;
    bool exist, have_dependences;
    struct task_place {
        const void *caller;
        bool runs_at_once;
    } places[TASK_PLACES];
    uint32_t place_count;
} tasks;

void openmp_release(const void *object)
{
    if (!scheduler_enter())
        return;
    sync_release(object);
    link_unlock();
}

void openmp_acquire(const void *object)
{
    if (!scheduler_enter())
        return;
    sync_acquire(object);
    link_unlock();
}

void openmp_enter(const char *what, const void *caller, const void *lock)
{
    thread_construct = (struct wait_reason){what, caller, lock};
}

void openmp_leave(const void *object)
{
    openmp_enter(NULL, NULL, NULL);
    if (object)
        openmp_acquire(object);
    if (tasks.exist)
        openmp_acquire(&tasks.ended);
}

void openmp_join_team(const void *function)
{
    if (!scheduler_enter())
        return;
    race_note_code(function);
    link_unlock();
}

void openmp_set_idle(bool is_idle)
{
    if (scheduler_is_on && thread_self)
        thread_self->is_between_teams = is_idle;
}

void openmp_set_spinning(bool spins)
{
    if (!scheduler_enter())
        return;
    if (spins && scheduler_is_outermost())
        scheduler_yield();
    thread_self->is_likely_to_spin = spins;
    link_unlock();
}

/* Mostly the first thread would get the work, which hides an MPI call that only it may make. */
void openmp_share_work(const char *team, const void *caller)
{
    if (!team || !scheduler_enter())
        return;
    if (thread_self->number == 0 && scheduler_is_outermost() &&
        race_is_fresh((const char *)caller + 4, 1))
        scheduler_yield();
    race_for(team + TEAM_WORK, RACE_WORK, caller);
    link_unlock();
}

void openmp_want_lock(const char *what, const void *lock, const void *caller)
{
    if (!scheduler_enter())
        return;
    race_for(lock, RACE_LOCK, caller);
    openmp_enter(what, caller, lock);
    link_unlock();
}

void openmp_have_lock(const void *lock, const void *caller)
{
    if (!scheduler_enter())
        return;
    openmp_enter(NULL, NULL, NULL);
    struct visit *visit = sync_visit_of(lock);
    /* libomp tells of a release only afterwards, and may yield in between. */
    if (visit->caller && visit->thread != thread_self->number + 1)
        sync_assume_all();
    sync_acquire(lock);
    *visit = (struct visit){thread_self->number + 1, caller ? caller : CALLER};
    link_unlock();
}

void openmp_give_lock(const void *lock)
{
    if (!scheduler_enter())
        return;
    sync_release(lock);
    struct visit *visit = sync_visit_of(lock);
    if (visit->thread == thread_self->number + 1)
        visit->caller = NULL;
    if (scheduler_is_outermost())
        scheduler_note_poll(1);
    link_unlock();
}

void openmp_create_task(bool has_dependences, const void *caller)
{
    if (!scheduler_enter())
        return;
    tasks.exist = true;
    tasks.have_dependences |= has_dependences;
    sync_release(&tasks.created);
    race_leave_untried(caller);
    /* Otherwise one thread would fill the runtime's queue before another had begun. */
    if (scheduler_is_outermost() && race_is_fresh(caller, 1))
        scheduler_yield();
    link_unlock();
}

void openmp_note_task_data(void)
{
    openmp_release(&tasks.created);
}

static const struct task_place *place_of_task(const void *caller)
{
    for (uint32_t i = 0; i < tasks.place_count; i++)
        if (tasks.places[i].caller == caller)
            return &tasks.places[i];
    /* Only where tasks may call MPI can one block the thread that another needs. */
    if (tasks.place_count == TASK_PLACES || !scheduler_is_outermost() || !link_is_open() ||
        lifecycle_is_finalized() || lifecycle_thread_level() < MPI_THREAD_SERIALIZED)
        return NULL;
    struct task_place *place = &tasks.places[tasks.place_count++];
    place->caller = caller;
    struct call call;
    call_begin_aside(&call, caller);
    struct entry entry = link_entry(ENTRY_PROCESS);
    entry.process.event = PROCESS_CREATES_TASK;
    entry.process.nth = tasks.place_count;
    place->runs_at_once = link_ask(&entry)->completions[0].bytes;
    call_end(&call, MPI_SUCCESS);
    return place;
}

bool openmp_runs_task_at_once(const void *caller)
{
    if (!scheduler_enter())
        return false;
    const struct task_place *place = place_of_task(caller);
    link_unlock();
    return place && place->runs_at_once;
}

/* Two tasks that one thread runs would seem to be ordered, so others get to take the next. */
void openmp_begin_task(const void *code)
{
    if (!scheduler_enter())
        return;
    sync_acquire(&tasks.created);
    if (tasks.have_dependences)
        sync_acquire(&tasks.ended);
    if (scheduler_is_outermost() && race_is_fresh(code, FRESH_VISITS))
        scheduler_give_way();
    link_unlock();
}

void openmp_end_task(void)
{
    openmp_release(&tasks.ended);
}

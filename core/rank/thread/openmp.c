#include "core/rank/thread/openmp.h"

#include "core/rank/thread/race.h"
#include "core/rank/thread/scheduler.h"
#include "core/rank/thread/sync.h"
#include "core/rank/transport/link.h"

enum { FRESH_VISITS = 4 };

static struct {
    char created, ended;
    bool exist, have_dependences;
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
    link_unlock();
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

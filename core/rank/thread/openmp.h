/* openmp.h: what OpenMP's constructs mean for the order of threads, whichever runtime has them.
 * Each function takes link_lock itself, and does nothing unless the scheduler is on. */
#ifndef MPISIM_THREAD_OPENMP_H
#define MPISIM_THREAD_OPENMP_H

#include "core/common/base.h"

/* A team is known by 8 bytes that are its own while it lasts. These are objects within them. */
enum team_part { TEAM_START, TEAM_END, TEAM_ROUND, TEAM_OTHER_ROUND, TEAM_ORDERED, TEAM_WORK };

void openmp_release(const void *object);
void openmp_acquire(const void *object);

/* The thread may wait in a construct, until it leaves that. `what` and `lock` may be NULL. */
void openmp_enter(const char *what, const void *caller, const void *lock);

/* It leaves, having waited for those that released `object`, and for tasks. That may be NULL. */
void openmp_leave(const void *object);

/* It joins a team that another leads, to run this function. */
void openmp_join_team(const void *function);

void openmp_set_idle(bool is_idle);

/* libomp waits for tasks, and libgomp for iterations, in a loop that calls nothing. */
void openmp_set_spinning(bool spins);

/* It is about to ask for a part of the team's work: a `single` block, a section or a chunk. */
void openmp_share_work(const char *team, const void *caller);

void openmp_want_lock(const char *what, const void *lock, const void *caller);
void openmp_have_lock(const void *lock, const void *caller);
void openmp_give_lock(const void *lock);

/* Tasks are not told apart: each comes after the creation of all so far, and one with dependences
 * after the end of all so far. */
void openmp_create_task(bool has_dependences, const void *caller);

/* It has copied data for the task that it is creating. */
void openmp_note_task_data(void);

/* Whether the run has chosen that tasks from this place are run at once, by their creator. */
bool openmp_runs_task_at_once(const void *caller);

void openmp_begin_task(const void *code);
void openmp_end_task(void);

#endif

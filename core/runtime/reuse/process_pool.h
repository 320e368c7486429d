/* process_pool.h: keeps the processes of ranks that are real in run after run.
 * See core/rank/startup/reused_process.h for their side. */
#ifndef MPISIM_PROCESS_POOL_H
#define MPISIM_PROCESS_POOL_H

#include "core/world/engine/world.h"

struct process_pool;
struct live_run;

struct process_pool *process_pool_new(void);
void process_pool_free(struct process_pool *process_pool);

/* Hands the process's new lane to its reused process. False if it has none. */
bool process_pool_wake(struct live_run *run, const struct process *process);

/* For a process that is about to be forked, and has its lane and its pipes: whether it is to be a
 * reused process. */
bool process_pool_admit(struct live_run *run, const struct process *process);

/* Whether the process's end may only be that it did what a reused process cannot. If so, the run is
 * void, and that rank is forked from now on. */
bool process_pool_evict(struct live_run *run, const struct process *process, int status);

#endif

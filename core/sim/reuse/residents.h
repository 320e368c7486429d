/* residents.h: keeps the processes of ranks that are real in run after run.
 * See core/rank/resident.h for their side. */
#ifndef MPISIM_RESIDENTS_H
#define MPISIM_RESIDENTS_H

#include "core/world/world.h"

struct residents;
struct run;

struct residents *residents_new(void);
void residents_free(struct residents *residents);

/* Hands the process's new lane to its resident. False if it has none. */
bool residents_wake(struct run *run, const struct process *process);

/* For a process that is about to be forked, and has its lane and its pipes: whether it is to be a
 * resident. */
bool residents_admit(struct run *run, const struct process *process);

/* Whether the process's end may only be that it did what a resident cannot. If so, the run is
 * spoiled, and that rank is forked from now on. */
bool residents_evict(struct run *run, const struct process *process, int status);

#endif

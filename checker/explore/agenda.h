/* agenda.h: the tasks that are left, worked on here or by workers, with their results in order. */
#ifndef MPISIM_AGENDA_H
#define MPISIM_AGENDA_H

#include "checker/explore/task.h"

struct agenda;

/* The walk and the terms must outlive it. Workers are started once the work proves to be long. */
struct agenda *agenda_new(struct walk *walk, const struct terms *terms, int jobs);
void agenda_free(struct agenda *agenda);

/* Takes the task. */
void agenda_add(struct agenda *agenda, struct task *task);

bool agenda_is_done(const struct agenda *agenda);

/* Works for a moment. Returns the next slice in order, which the caller frees, or NULL if that is
 * not there yet. */
struct slice *agenda_work(struct agenda *agenda);

/* From now on, one run at a time. */
void agenda_dismiss_workers(struct agenda *agenda);

/* A guess at the number of runs that are left. */
double agenda_estimate(const struct agenda *agenda);

#endif

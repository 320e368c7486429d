/* work_queue.h: the tasks that are left, worked on here or by workers, with their results in order.
 */
#ifndef MPISIM_WORK_QUEUE_H
#define MPISIM_WORK_QUEUE_H

#include "checker/explore/tree/task.h"

struct work_queue;

/* The walk and the task options must outlive it. Workers are started once the work proves to be
 * long. */
struct work_queue *work_queue_new(struct walk *walk, const struct task_options *task_options,
                                  int jobs);
void work_queue_free(struct work_queue *work_queue);

/* Takes the task. */
void work_queue_add(struct work_queue *work_queue, struct task *task);

bool work_queue_is_done(const struct work_queue *work_queue);

/* Works for a moment. Returns the next slice in order, which the caller frees, or NULL if that is
 * not there yet. */
struct slice *work_queue_work(struct work_queue *work_queue);

/* From now on, one run at a time. */
void work_queue_dismiss_workers(struct work_queue *work_queue);

/* A guess at the number of runs that are left. */
double work_queue_estimate(const struct work_queue *work_queue);

#endif

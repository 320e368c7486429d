/* worker.h: a worker that works on the tasks it is sent, a slice at a time. */
#ifndef MPISIM_WORKER_H
#define MPISIM_WORKER_H

#include "checker/explore/tree/task.h"
#include "checker/explore/worker_process.h"

/* As worker_fork. */
bool worker_start(struct helper *worker, struct walk *walk, const struct task_options *task_options,
                  int seat);

void worker_assign(const struct helper *worker, const struct task *task,
                   const struct task_options *task_options, gint64 duration_us);

/* NULL if the worker has died. */
struct slice *worker_collect(const struct helper *worker);

#endif

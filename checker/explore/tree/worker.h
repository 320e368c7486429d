/* worker.h: a forked copy of the explorer that works on the tasks it is sent.
 * Its socket is readable when its slice is done. SIGTERM ends it and its ranks at any time. */
#ifndef MPISIM_WORKER_H
#define MPISIM_WORKER_H

#include "checker/explore/tree/task.h"
#include "core/system/helper.h"

enum { WORKER_UNSEATED = -1 };

/* False if the system has no room for one. With a `seat`, it and its ranks keep to one processor:
 * the one at that position among ours, counting round and round. */
bool worker_start(struct helper *worker, struct walk *walk, const struct task_options *task_options,
                  int seat);

void worker_assign(const struct helper *worker, const struct task *task,
                   const struct task_options *task_options, gint64 duration_us);

/* NULL if the worker has died. */
struct slice *worker_collect(const struct helper *worker);

#endif

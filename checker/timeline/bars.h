/* bars.h: which MPI call each thread is in, and the bars of those calls.
 * A lane's stack has its latest call, above the calls and callbacks that this is inside. A call
 * gets a bar once there is something to show in it. That bar is bare until an operation or a wait
 * of the call fills it in. */
#ifndef MPISIM_BARS_H
#define MPISIM_BARS_H

#include "checker/timeline/timeline.h"

GArray *bars_stack_new(void);

/* For each entry, before it is committed. */
void bars_follow(struct timeline *timeline, const struct thread *thread, const struct entry *entry);

/* The thread's latest call if that is at `site`, and otherwise 0. */
call_id bars_call_at(struct timeline *timeline, const struct thread *thread,
                     const struct site *site);

/* Likewise its bar, which is made if need be; or MOMENT_NONE. */
int64_t bars_require(struct timeline *timeline, const struct thread *thread,
                     const struct site *site);

/* Gives a call or callback its column, and makes it the lane's latest. Returns its number. */
int64_t bars_add(struct timeline *timeline, const struct thread *thread, struct moment *moment);

/* An earlier bar stands for the thread's latest call too. */
void bars_share(struct timeline *timeline, const struct thread *thread, int64_t bar);

/* The thread makes no more calls. */
void bars_end(struct timeline *timeline, const struct thread *thread);

#endif

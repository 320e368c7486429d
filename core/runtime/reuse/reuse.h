/* reuse.h: the runs in which ranks are confined, and stood in for where that is possible. */
#ifndef MPISIM_REUSE_H
#define MPISIM_REUSE_H

#include "core/runtime/reuse/replay_cache.h"

struct reuse;
struct live_run;
struct runtime;

void reuse_free(struct reuse *reuse);

/* Whether the runtime's next run can be such a run. */
bool reuse_is_possible(const struct runtime *runtime);

/* Whether a rank of such a run has tried to affect something outside its log. */
bool reuse_saw_effects(const struct runtime *runtime);

/* Sets run->replay_cache and run->process_pool, and returns the sink for the run's output. */
struct output_sink *reuse_begin(struct live_run *run);

/* Call when the run's processes are gone. False if it is void. */
bool reuse_end(struct live_run *run);

#endif

/* cycle.h: who waits for whom in a replay that is stuck.
 * A wait is "firm" if only the threads that it points at can end it, whatever the others do. A
 * cycle of firm waits is a deadlock even while other threads can still move. */
#ifndef MPISIM_CYCLE_H
#define MPISIM_CYCLE_H

#include "checker/deadlock/replay.h"
#include "core/world/order/wait_graph.h"

/* Whether the thread's call would return all the same, but with another result: a test, a probe
 * that may find nothing, a read of a flag, or a lock that is free. It may be in a loop. */
bool cycle_is_polling(const struct replay *replay, const struct replay_thread *thread);

/* A quick test, which follows one wait of each thread. */
bool cycle_holds_firmly(const struct replay *replay, const struct replay_thread *thread);

/* Makes the graph, whose first nodes are the replay's threads. False if it has no cycle. */
bool cycle_find(const struct replay *replay, bool firm_only, struct wait_graph *graph);

/* Whom a thread that leads to a cycle waits for. */
const struct replay_thread *cycle_next(const struct replay *replay, const struct wait_graph *graph,
                                       const struct replay_thread *thread);

#endif

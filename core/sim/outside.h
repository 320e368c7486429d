/* outside.h: processes that wait for something other than MPI: another thread, or another rank
 * through shared memory or a file. Only here does real time decide anything. */
#ifndef MPISIM_OUTSIDE_H
#define MPISIM_OUTSIDE_H

#include "core/sim/activity.h"
#include "core/sim/run.h"

/* What is known of a silence while it lasts. Start with all zeros. */
struct vigil {
    int64_t since_ms, next_look_ms;
    struct activity last;
    int64_t last_since_ms; /* how long it has been of that kind */
    struct processor_time time_at_start;
};

/* For a turn whose log stays empty: whether the others should go on without the process. */
bool outside_holds_up(struct run *run, const struct process *process, struct vigil *vigil);

enum prospect {
    PROSPECT_OPEN,  /* some thread may still call MPI */
    PROSPECT_NONE,  /* none will */
    PROSPECT_FAINT, /* some have only slept, for OUTSIDE_PATIENCE_SECONDS */
};
enum { OUTSIDE_PATIENCE_SECONDS = 30 };

/* For a world that has stalled. Look at the logs before each call, and once more after the last. */
enum prospect outside_prospect(struct run *run, struct vigil *vigil);

/* For world_host. */
bool outside_is_awake(struct world_host *host);

#endif

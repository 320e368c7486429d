/* stall_detector.h: processes that wait for something other than MPI: another thread, or another
 * rank through shared memory or a file. Only here does real time decide anything. */
#ifndef MPISIM_STALL_DETECTOR_H
#define MPISIM_STALL_DETECTOR_H

#include "core/runtime/live_run.h"
#include "core/runtime/watchdog/activity.h"

/* What is known of a silence while it lasts. Start with all zeros. */
struct stall_detector {
    int64_t since_ms, next_look_ms;
    struct activity last;
    int64_t last_since_ms; /* how long it has been of that kind */
    struct processor_time time_at_start;
};

/* For a turn whose log stays empty: whether the others should go on without the process. */
bool stall_detector_holds_up(struct live_run *run, const struct process *process,
                             struct stall_detector *stall_detector);

enum liveness {
    LIVENESS_POSSIBLE, /* some thread may still call MPI */
    LIVENESS_NONE,     /* none will */
    LIVENESS_DOUBTFUL, /* some have only slept, for STALL_TIMEOUT_SECONDS */
};
enum { STALL_TIMEOUT_SECONDS = 30 };

/* For a world that has stalled. Look at the logs before each call, and once more after the last. */
enum liveness stall_detector_verdict(struct live_run *run, struct stall_detector *stall_detector);

/* For struct world_host. */
bool stall_detector_is_awake(struct world_host *host);

#endif

/* real_replay.h: runs a schedule's program under MPICH or Open MPI, with its choices forced. */
#ifndef MPISIM_REAL_REPLAY_H
#define MPISIM_REAL_REPLAY_H

#include "checker/schedule/schedule.h"
#include "tools/record/planner.h"

struct real_replay {
    char *launcher;       /* as the user wrote it */
    char *compiler;       /* likewise; NULL for the one beside the launcher */
    double limit_seconds; /* 0 to derive it from `simulated_seconds` */

    const struct schedule *schedule;
    char *const *argv;
    const char *directory; /* or NULL */
    struct planner *planner;
    double simulated_seconds; /* of real time */
};

/* Says what came of it, and returns the exit status. */
int real_replay_run(const struct real_replay *replay);

#endif

/* run_limit.h: ends a run that goes on far longer than expected, as an unfair schedule may make a
 * correct program do. The run then counts as one that cannot be made. */
#ifndef MPISIM_RUN_LIMIT_H
#define MPISIM_RUN_LIMIT_H

#include "core/world/interface/chooser.h"
#include "core/world/interface/observer.h"

/* Make its chooser the supervisor of one run, and its observer one of that run's. */
struct run_limit {
    struct chooser chooser;
    struct observer observer;
    uint64_t steps, most_steps;  /* operations, and tests or waits that have a choice */
    uint64_t polls, usual_polls; /* the most of one thread while nothing else happened */
    bool is_stuck;               /* the run was ended for those */
};

/* `usual_polls` are those of a run that is known to end, or UINT64_MAX for no limit. */
struct run_limit run_limit_make(uint64_t most_steps, uint64_t usual_polls);

/* How often the thread has polled since anything happened. */
uint64_t run_limit_polls(const struct thread *thread);

#endif

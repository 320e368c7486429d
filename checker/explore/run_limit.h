/* run_limit.h: ends a run that goes on far longer than expected, as an unfair schedule may make a
 * correct program do. The run then counts as one that cannot be made. */
#ifndef MPISIM_RUN_LIMIT_H
#define MPISIM_RUN_LIMIT_H

#include "core/world/interface/chooser.h"

/* Make its chooser the supervisor of one run. */
struct run_limit {
    struct chooser chooser;
    uint64_t steps, most_steps; /* operations, and tests or waits that have a choice */
};

struct run_limit run_limit_make(uint64_t most_steps);

#endif

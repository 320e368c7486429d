/* local_ranks.h: the place of a job's ranks among those that share their host. */
#ifndef MPISIM_LOCAL_RANKS_H
#define MPISIM_LOCAL_RANKS_H

#include "core/runtime/runtime.h"

struct local_ranks {
    int rank, size;
};

/* One for each rank. The caller frees them. */
struct local_ranks *local_ranks_of(const struct world *world, const struct job *job);

#endif

#include "core/runtime/launch/local_ranks.h"

static int host_of(const struct world *world, const struct job *job, int rank)
{
    return world_process(world, job->first_process + rank)->host;
}

struct local_ranks *local_ranks_of(const struct world *world, const struct job *job)
{
    int last_host = 0;
    for (int rank = 0; rank < job->size; rank++)
        last_host = MAX(last_host, host_of(world, job, rank));
    g_autofree int *counts = g_new0(int, last_host + 1);
    struct local_ranks *places = g_new(struct local_ranks, job->size);
    for (int rank = 0; rank < job->size; rank++)
        places[rank].rank = counts[host_of(world, job, rank)]++;
    for (int rank = 0; rank < job->size; rank++)
        places[rank].size = counts[host_of(world, job, rank)];
    return places;
}

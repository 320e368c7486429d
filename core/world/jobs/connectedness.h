/* connectedness.h: which jobs are connected (MPI 5.0, 11.10.4).
 * The processes of one job never separate. A communicator with members in several jobs links them
 * until it is disconnected: freeing it is not enough. */
#ifndef MPISIM_CONNECTEDNESS_H
#define MPISIM_CONNECTEDNESS_H

#include "core/world/engine/communicator.h"

void connectedness_link(struct world *world, struct communicator *communicator);
void connectedness_unlink(struct world *world, struct communicator *communicator);

/* The jobs that `job` is connected to, itself first; the caller frees the array. If there is an
 * `accepts`, the result is NULL as soon as it refuses one of them. */
GPtrArray *connectedness_jobs(struct job *job, bool (*accepts)(const struct job *job));

/* Says through which communicators jobs that finalise together have stayed connected. */
void connectedness_explain(struct world *world, const GPtrArray *jobs);

#endif

/* wildcards.h: a source of -1 in a program that never names MPI_ANY_SOURCE.
 * mpi.h makes that constant an enumerator, and GCC describes only those that are used. */
#ifndef MPISIM_WILDCARDS_H
#define MPISIM_WILDCARDS_H

#include "core/world/interface/operations.h"

/* For world_setup. It stays silent unless GCC compiled the whole executable as C, with -g. */
void inspect_wildcard(const struct world *world, const struct operation *receive);

#endif

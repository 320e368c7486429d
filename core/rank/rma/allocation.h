/* allocation.h: memory that MPI allocates for the program (9.2). */
#ifndef MPISIM_RANK_RMA_ALLOCATION_H
#define MPISIM_RANK_RMA_ALLOCATION_H

#include "core/rank/info.h"

/* Refuses a negative size of memory. */
int allocation_check_size(MPI_Aint size);

/* Zeroed memory, aligned as `info` asks. Returns an MPI error class. */
int allocation_new(MPI_Aint size, const struct info *info, void **base);

/* Frees it, and reports whatever MPI still holds of it. */
void allocation_free(void *base, MPI_Aint size);

#endif

/* allocation.h: memory that MPI allocates for the program (9.2). */
#ifndef MPISIM_RANK_RMA_ALLOCATION_H
#define MPISIM_RANK_RMA_ALLOCATION_H

#include "core/rank/attribute/info.h"

/* Refuses a negative size of memory. */
int allocation_check_size(MPI_Aint size);

/* Zeroed memory, aligned as the info asks; NULL if the system refuses. */
void *allocation_new(MPI_Aint size, const struct info *info);

/* Returns MPI_ERR_NO_MEM. */
int allocation_report_failure(MPI_Aint size);

/* The current call gives the program this address, which it may never pass to free. */
void allocation_give(const void *base);

/* Frees it, and reports whatever MPI still holds of it. */
void allocation_free(void *base, MPI_Aint size);

#endif

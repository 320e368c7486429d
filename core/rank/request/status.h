/* status.h: the hidden fields of MPI_Status. They fit in 12 bytes, as other ABIs need. */
#ifndef MPISIM_STATUS_H
#define MPISIM_STATUS_H

#include "core/common/base.h"

#include <mpi.h>

enum { STATUS_BYTES_LOW, STATUS_BYTES_HIGH, STATUS_CANCELLED };

#define STATUS_EMPTY ((MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG})

static inline int64_t status_bytes(const MPI_Status *status)
{
    return (int64_t)((uint64_t)(uint32_t)status->MPI_internal[STATUS_BYTES_HIGH] << 32 |
                     (uint32_t)status->MPI_internal[STATUS_BYTES_LOW]);
}

static inline void status_set_bytes(MPI_Status *status, int64_t bytes)
{
    status->MPI_internal[STATUS_BYTES_LOW] = (int)(uint32_t)bytes;
    status->MPI_internal[STATUS_BYTES_HIGH] = (int)(bytes >> 32);
}

/* Copies all but MPI_ERROR, which only calls that complete several requests write (3.2.5). */
static inline void status_give(MPI_Status *status, const MPI_Status *result)
{
    if (status == MPI_STATUS_IGNORE)
        return;
    int error = status->MPI_ERROR;
    *status = *result;
    status->MPI_ERROR = error;
}

#endif

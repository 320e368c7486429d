/* inquiries.c: the two routines that only the Fortran modules have. */
#include "core/rank/languages/descriptor.h"

#include <mpi.h>

EXPORT void mpi_sizeof_(const struct descriptor *x, int *size, int *ierror);
EXPORT void mpi_f_sync_reg_(void *buffer);

void mpi_sizeof_(const struct descriptor *x, int *size, int *ierror)
{
    *size = (int)descriptor_element_bytes(x);
    if (ierror)
        *ierror = MPI_SUCCESS;
}

/* The call itself is the point: the compiler must assume that it changes the buffer. */
void mpi_f_sync_reg_(void *buffer)
{
}

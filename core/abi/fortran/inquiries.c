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

/* flang passes a CFI_cdesc_t, which begins like this with any compiler. */
struct c_descriptor {
    void *base;
    size_t element_bytes;
};

EXPORT void mpisim_sizeof_described(const struct c_descriptor *x, int *size, int *ierror);

void mpisim_sizeof_described(const struct c_descriptor *x, int *size, int *ierror)
{
    mpi_sizeof_(&(struct descriptor){.element_bytes = (int64_t)x->element_bytes}, size, ierror);
}

/* The call itself is the point: the compiler must assume that it changes the buffer. */
void mpi_f_sync_reg_(void *buffer)
{
}

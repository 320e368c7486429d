/* compatibility.c: the calls that only older codes and other languages need. */
#include "impl.h"

#include <string.h>

/* A status has the same layout in all three bindings. */
int impl_status_c2f(const void *c_status, void *f_status)
{
    memmove(f_status, c_status, sizeof(MPI_Status));
    return MPI_SUCCESS;
}

int impl_type_extent(struct datatype *datatype, MPI_Aint *extent)
{
    *extent = datatype->extent;
    return MPI_SUCCESS;
}

int impl_type_lb(struct datatype *datatype, MPI_Aint *displacement)
{
    *displacement = datatype->lb;
    return MPI_SUCCESS;
}

int impl_type_ub(struct datatype *datatype, MPI_Aint *displacement)
{
    *displacement = datatype->lb + datatype->extent;
    return MPI_SUCCESS;
}

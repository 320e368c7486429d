// ranks: 1
// allocator: libc
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double *values = calloc(1000, sizeof *values);
    free(values); // wrong
    MPI_Bcast(values, 1000, MPI_DOUBLE, 0, MPI_COMM_WORLD); // here
    free(values); // right
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double *limit = calloc(1, sizeof *limit);
    MPI_Bcast(&limit, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD); // wrong
    MPI_Bcast(limit, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD); // right
    MPI_Finalize();
}

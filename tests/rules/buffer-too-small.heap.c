// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double *values = calloc(100, 1); // wrong
    double *values = calloc(100, sizeof *values); // right
    static double source[98];
    MPI_Sendrecv(source, 98, MPI_DOUBLE, 0, 0, values + 2, 98, MPI_DOUBLE, 0, 0, // here
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(values);
    MPI_Finalize();
}

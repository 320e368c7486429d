// ranks: 1
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *values = calloc(4, sizeof *values);
    MPI_Request request;
    MPI_Ibcast(values, 4, MPI_INT, 0, MPI_COMM_WORLD, &request);
    free(values); // wrong
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(values); // right
    MPI_Finalize();
}

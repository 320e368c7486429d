// ranks: 2
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sum;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_PROD, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // right
    MPI_Finalize();
    if (sum != 1)
        exit(3); // here
}

// ranks: 3
// mode: explore
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, result;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int worker = 1; rank == 0 && worker <= 2; worker++) {
        MPI_Recv(&result, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // wrong
        MPI_Recv(&result, 1, MPI_INT, worker, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // right
        printf("result %d is %d\n", worker, result);
    }
    MPI_Finalize();
}

/* Rank 0 assumes that rank 1's result comes first. Run it on 3 ranks. */
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

int main(int argc, char **argv)
{
    int rank, first, second;
    MPI_Status status;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    if (rank == 0) {
        MPI_Recv(&first, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
        MPI_Recv(&second, 1, MPI_INT, 2, 0, WORLD, &status);
        printf("%d, then %d\n", first, second);
    } else {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    }
    MPI_Barrier(WORLD);
    MPI_Finalize();
    return 0;
}

#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, theirs;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int peer = 1 - rank;
    MPI_Sendrecv(&rank, 1, MPI_INT, peer, 0, &theirs, 1, MPI_INT, peer, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("rank %d got %d\n", rank, theirs);
    MPI_Finalize();
    return 0;
}

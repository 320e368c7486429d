/* Sends round a ring. The second round hangs without buffering, unless there is an argument. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, size, value = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < 6; round++) {
        int waits = rank == 0 && (round != 1 || argc > 1);
        if (!waits)
            MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, round, MPI_COMM_WORLD);
        MPI_Recv(&value, 1, MPI_INT, (rank + size - 1) % size, round, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (waits)
            MPI_Send(&rank, 1, MPI_INT, 1, round, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}

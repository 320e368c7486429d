// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, *memory;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    int two = 2;
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Accumulate(&two, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win); // here
    MPI_Win_fence(0, win); // right
    if (rank == 1)
        MPI_Accumulate(&two, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_PROD, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}

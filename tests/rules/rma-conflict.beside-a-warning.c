// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, *memory, ones[2] = {1, 1};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win win;
    MPI_Win_allocate(sizeof ones, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_fence(0, win);
    if (rank == 0) {
        MPI_Accumulate(ones, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
        MPI_Put(ones, 1, MPI_INT, 0, 1, 1, MPI_INT, win); // here
    }
    MPI_Win_fence(0, win); // right
    if (rank == 1)
        MPI_Accumulate(ones, 2, MPI_INT, 0, 0, 2, MPI_INT, MPI_MAX, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}

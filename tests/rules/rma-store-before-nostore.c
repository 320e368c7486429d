// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int *memory;
    MPI_Win win;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    MPI_Win_fence(0, win);
    MPI_Allgather(&rank, 1, MPI_INT, memory, 1, MPI_INT, MPI_COMM_WORLD);
    MPI_Win_fence(MPI_MODE_NOSTORE, win); // wrong
    MPI_Win_fence(0, win); // right
    MPI_Win_free(&win);
    MPI_Finalize();
}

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
    MPI_Win_fence(rank == 0 ? MPI_MODE_NOPRECEDE : 0, win); // wrong
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win); // right
    MPI_Win_free(&win);
    MPI_Finalize();
}

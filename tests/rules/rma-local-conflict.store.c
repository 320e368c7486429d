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
    int value = 7;
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Get(&value, 1, MPI_INT, 1, 2, 1, MPI_INT, win); // here
    MPI_Barrier(MPI_COMM_WORLD); // wrong
    MPI_Win_fence(0, win); // right
    memory[2] = 1; // here
    MPI_Win_fence(0, win); // wrong
    MPI_Win_free(&win);
    MPI_Finalize();
}

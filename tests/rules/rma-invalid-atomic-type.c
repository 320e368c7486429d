// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int *memory;
    MPI_Win win;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    float next = 1, expected = 0, old; // wrong
    int next = 1, expected = 0, old; // right
    MPI_Win_fence(0, win);
    MPI_Compare_and_swap(&next, &expected, &old, MPI_FLOAT, 0, 0, win); // wrong
    MPI_Compare_and_swap(&next, &expected, &old, MPI_INT, 0, 0, win); // right
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}

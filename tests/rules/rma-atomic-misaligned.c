// ranks: 3
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, one = 1, memory[4] = {0};
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // wrong
    MPI_Win_create(memory, sizeof memory, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win); // right
    MPI_Win_fence(0, win);
    MPI_Accumulate(&one, 1, MPI_INT, 0, rank / 2, 1, MPI_INT, MPI_SUM, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}

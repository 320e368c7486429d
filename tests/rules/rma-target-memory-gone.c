// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    static const int table[1] = {0}; // wrong
    static int table[1]; // right
    int value = 7;
    MPI_Win win;
    MPI_Win_create((void *)table, sizeof table, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(&value, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win); // here
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Finalize();
}

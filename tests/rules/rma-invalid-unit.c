// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int value;
    MPI_Win win;
    MPI_Win_create(&value, sizeof value, 0, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // wrong
    MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // right
    MPI_Win_free(&win);
    MPI_Finalize();
}

// ranks: 1
#include <mpi.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int value;
    MPI_Win win;
    MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // wrong
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win); // right
    MPI_Win_attach(win, &value, sizeof value); // here
    MPI_Win_detach(win, &value);
    MPI_Win_free(&win);
    MPI_Finalize();
}

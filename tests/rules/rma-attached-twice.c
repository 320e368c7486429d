// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int values[4];
    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_attach(win, values, sizeof values);
    MPI_Win_detach(win, values); // right
    MPI_Win_attach(win, values + 2, sizeof *values); // here
    MPI_Win_free(&win);
    MPI_Finalize();
}

// ranks: 1
#include <mpi.h>

static void on_window_error(MPI_Win *win, int *error, ...) // wrong
{ // wrong
} // wrong
static void on_comm_error(MPI_Comm *comm, int *error, ...) // right
{ // right
} // right

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(on_window_error, &handler); // wrong
    MPI_Comm_create_errhandler(on_comm_error, &handler); // right
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler); // here
    MPI_Errhandler_free(&handler);
    MPI_Finalize();
}

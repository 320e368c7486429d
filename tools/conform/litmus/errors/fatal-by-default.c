// ranks: 1
// standard: 9.3
// rule: the error handler of MPI_COMM_WORLD is MPI_ERRORS_ARE_FATAL at first
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Errhandler handler;
    start(argc, argv);
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    observe("fatal: %s", yes_no(handler == MPI_ERRORS_ARE_FATAL));
    MPI_Errhandler_free(&handler);
    finish();
}

// ranks: 1
// standard: 9.5
// rule: MPI_Comm_call_errhandler hands the communicator and the code to the handler
#include "../litmus.h"

static void compare(MPI_Comm *comm, int *code, ...)
{
    observe("same communicator %s, code %s", yes_no(*comm == MPI_COMM_WORLD),
            yes_no(*code == MPI_ERR_OTHER));
}

int main(int argc, char **argv)
{
    MPI_Errhandler handler;
    start(argc, argv);
    MPI_Comm_create_errhandler(compare, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    int code = MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
    observe("the call succeeded: %s", yes_no(code == MPI_SUCCESS));
    MPI_Errhandler_free(&handler);
    finish();
}

// ranks: 1
// standard: 9.3
// rule: a new communicator inherits its parent's error handler, even one that was freed
#include "../litmus.h"

static int calls;

static void count(MPI_Comm *comm, int *code, ...)
{
    calls++;
}

int main(int argc, char **argv)
{
    MPI_Errhandler handler;
    MPI_Comm comms[2];
    start(argc, argv);
    MPI_Comm_create_errhandler(count, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comms[1]);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    for (int i = 0; i < 2; i++) {
        MPI_Comm_call_errhandler(comms[i], MPI_ERR_OTHER);
        MPI_Comm_free(&comms[i]);
    }
    observe("%d calls", calls);
    finish();
}

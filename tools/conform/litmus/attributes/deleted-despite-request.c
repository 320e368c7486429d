// ranks: 1
// standard: 7.4.3
// rule: a request on a freed communicator neither loses nor repeats its delete callbacks
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm comm;
    MPI_Request request;
    int value;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    on_deletion(comm, note_deletion, "a");
    MPI_Recv_init(&value, 1, MPI_INT, 0, 0, comm, &request);
    MPI_Comm_free(&comm);
    MPI_Request_free(&request);
    /* Libraries differ on which of the two calls runs the callback. */
    observe("deleted [%s]", deleted);
    finish();
}

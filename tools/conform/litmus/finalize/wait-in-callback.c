// ranks: 2
// standard: 11.2.4
// rule: a delete callback of MPI_COMM_SELF can complete the requests that are still active
#include "../callbacks.h"

static MPI_Request requests[2];
static int sent = 7, received;

static int complete(MPI_Comm comm, int key, void *value, void *extra)
{
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    observe("received %d", received);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    on_deletion(MPI_COMM_SELF, complete, NULL);
    MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Issend(&sent, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    finish();
}

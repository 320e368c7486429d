// ranks: 3
// standard: 6.14
// rule: a send after a broadcast may match a receive before it, and either way both arrive
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int shared = 0;
    start(argc, argv);
    if (rank == 1)
        observe("before: from rank %d", receive_int(MPI_ANY_SOURCE, 0));
    if (rank == 2)
        MPI_Isend(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Bcast(&shared, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        send_int(rank, 1, 0);
    if (rank == 1)
        observe("after: from rank %d", receive_int(MPI_ANY_SOURCE, 0));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    finish();
}

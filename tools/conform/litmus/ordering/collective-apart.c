// ranks: 2
// standard: 6.1
// rule: a pending wildcard receive never takes the traffic of a collective
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int wild = 0, shared;
    start(argc, argv);
    shared = rank == 0 ? 1 : 0;
    if (rank == 1)
        MPI_Irecv(&wild, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Bcast(&shared, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        send_int(2, 1, 0);
    } else {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        observe("broadcast %d, message %d", shared, wild);
    }
    finish();
}

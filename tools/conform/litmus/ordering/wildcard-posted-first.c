// ranks: 2
// standard: 3.5
// rule: a message goes to the earliest receive that fits, even if a later one names its source
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int wild = 0, named;
    start(argc, argv);
    if (rank == 0) {
        send_int(1, 1, 0);
        send_int(2, 1, 0);
    } else {
        MPI_Irecv(&wild, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        named = receive_int(0, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        observe("wildcard %d, named %d", wild, named);
    }
    finish();
}

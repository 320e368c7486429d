// ranks: 2
// standard: 3.2.5
// rule: a call that completes one operation does not write the error field of its status
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status received, waited;
    int value;
    start(argc, argv);
    if (rank == 0) {
        send_int(1, 1, 0);
        send_int(2, 1, 0);
    } else {
        received.MPI_ERROR = waited.MPI_ERROR = 12345;
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &received);
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, &waited);
        observe("after MPI_Recv %d, after MPI_Wait %d", received.MPI_ERROR, waited.MPI_ERROR);
    }
    finish();
}

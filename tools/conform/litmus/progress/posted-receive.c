// ranks: 2
// standard: 3.7.4
// rule: a synchronous send completes once its receive is posted, without the receiver's wait
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int first = 0, sent = 1;
    start(argc, argv);
    if (rank == 0) {
        MPI_Ssend(&sent, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        send_int(2, 1, 1);
    } else {
        MPI_Irecv(&first, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        int second = receive_int(0, 1);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        observe("received %d %d", first, second);
    }
    finish();
}

// ranks: 2
// standard: 3.8.2
// rule: no other receive can take the message that MPI_Mprobe has matched
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Message message;
    int first = 1, probed = 0;
    start(argc, argv);
    if (rank == 0) {
        MPI_Isend(&first, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        send_int(2, 1, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Mprobe(0, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        int other = receive_int(0, 0);
        MPI_Mrecv(&probed, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
        observe("probed %d, other %d", probed, other);
    }
    finish();
}

// ranks: 2
// standard: 3.8.4
// rule: cancelling one of three receives leaves the other two in their order
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request requests[3];
    int values[] = {0, 0, 0};
    start(argc, argv);
    if (rank == 0) {
        await_signal(1);
        send_int(1, 1, 0);
        send_int(2, 1, 0);
    } else {
        for (int i = 0; i < 3; i++)
            MPI_Irecv(&values[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Cancel(&requests[1]);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        signal_to(0);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        observe("buffers %d %d %d", values[0], values[1], values[2]);
    }
    finish();
}

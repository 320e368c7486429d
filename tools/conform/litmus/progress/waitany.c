// ranks: 2
// standard: 3.7.5
// rule: MPI_Waitany returns a request that can complete, and does not wait for one that cannot
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request requests[3];
    int values[3], index;
    start(argc, argv);
    if (rank == 0) {
        send_int(0, 1, 1);
        send_int(0, 1, 2);
        await_signal(1);
        send_int(0, 1, 0);
    } else {
        for (int tag = 0; tag < 3; tag++)
            MPI_Irecv(&values[tag], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag]);
        MPI_Waitany(3, requests, &index, MPI_STATUS_IGNORE);
        observe("completed request %d", index);
        signal_to(0);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    }
    finish();
}

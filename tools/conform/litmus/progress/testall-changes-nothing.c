// ranks: 2
// standard: 3.7.5
// rule: an MPI_Testall that says no leaves every request as it was
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    int values[2], done;
    start(argc, argv);
    if (rank == 0) {
        send_int(0, 1, 0);
        signal_to(1);
        await_signal(1);
        send_int(0, 1, 1);
    } else {
        for (int tag = 0; tag < 2; tag++)
            MPI_Irecv(&values[tag], 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag]);
        await_signal(0);
        MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        observe("done %s, first is null %s", yes_no(done), yes_no(requests[0] == MPI_REQUEST_NULL));
        signal_to(0);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    finish();
}

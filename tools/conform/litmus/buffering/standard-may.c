// ranks: 2
// standard: 3.4
// rule: a standard send may complete before its receive or not, and arrives either way
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int value = 7, done;
    start(argc, argv);
    if (rank == 0) {
        MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        observe("complete without a receive: %s", yes_no(done));
        signal_to(1);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        await_signal(0);
        observe("received %d", receive_int(0, 0));
    }
    finish();
}

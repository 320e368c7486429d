// ranks: 2
// standard: 3.4
// rule: a synchronous send does not complete before its receive has started
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int value = 7, done = 0;
    start(argc, argv);
    if (rank == 0) {
        MPI_Issend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        be_late();
        for (int i = 0; i < 3 && !done; i++)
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

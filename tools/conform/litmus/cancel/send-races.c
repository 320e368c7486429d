// ranks: 2
// standard: 3.8.4
// rule: a send is either cancelled or received, never both
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value = 1, cancelled;
    start(argc, argv);
    if (rank == 0) {
        MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        dawdle();
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        observe("cancelled %s", yes_no(cancelled));
        if (cancelled)
            send_int(2, 1, 0);
    } else {
        observe("received %d", receive_int(0, 0));
    }
    finish();
}

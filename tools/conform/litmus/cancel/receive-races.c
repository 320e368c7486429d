// ranks: 2
// standard: 3.8.4
// rule: a receive is either cancelled or gets its message; if cancelled, the next one gets it
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value = 0, cancelled;
    start(argc, argv);
    if (rank == 0) {
        send_int(7, 1, 0);
    } else {
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        dawdle();
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        observe("cancelled %s, buffer %d", yes_no(cancelled), value);
        if (cancelled)
            observe("then received %d", receive_int(0, 0));
    }
    finish();
}

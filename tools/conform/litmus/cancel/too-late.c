// ranks: 2
// standard: 3.8.4
// rule: a receive cannot be cancelled once a synchronous send has completed against it
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int sent = 7, value = 0, cancelled;
    start(argc, argv);
    if (rank == 0) {
        MPI_Ssend(&sent, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        signal_to(1);
    } else {
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        await_signal(0);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        observe("cancelled %s, buffer %d", yes_no(cancelled), value);
    }
    finish();
}

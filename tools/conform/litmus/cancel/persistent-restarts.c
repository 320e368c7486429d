// ranks: 2
// standard: 3.8.4
// rule: a persistent receive can be started again after a cancel
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value = 0, cancelled;
    start(argc, argv);
    if (rank == 0) {
        await_signal(1);
        send_int(7, 1, 0);
    } else {
        MPI_Recv_init(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        for (int round = 0; round < 2; round++) {
            MPI_Start(&request);
            if (round == 0)
                MPI_Cancel(&request);
            else
                signal_to(0);
            MPI_Wait(&request, &status);
            MPI_Test_cancelled(&status, &cancelled);
            observe("cancelled %s, buffer %d", yes_no(cancelled), value);
        }
        MPI_Request_free(&request);
    }
    finish();
}

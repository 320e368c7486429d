// ranks: 2
/* The largest standard send that completes without its receive. */
#include "sizes.h"

enum { ROUND_TRIPS = 3 };

static char sent[MOST_BYTES], received[MOST_BYTES];
static int receiver;

/* The round trips give the library every chance, so that no clock is needed. */
static int completes_alone(int bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int done = 0;
    if (rank == 0)
        MPI_Isend(sent, bytes, MPI_BYTE, receiver, 0, MPI_COMM_WORLD, &request);
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    if (rank == 0)
        send_int(done, 1, SIGNAL_TAG);
    else
        done = receive_int(0, SIGNAL_TAG);
    if (rank == receiver)
        MPI_Recv(received, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return done;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    receiver = 1;
    observe_limit("eager_bytes", completes_alone);
    receiver = 0;
    observe_limit("self_eager_bytes", completes_alone);
    MPI_Finalize();
}

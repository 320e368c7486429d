// ranks: 3
// standard: 3.8.1
// rule: a receive with the source and tag of a probe gets the message that was probed
#include "../messages.h"

int main(int argc, char **argv)
{
    start(argc, argv);
    if (rank > 0)
        send_int(10 * rank, 0, rank);
    for (int i = 0; rank == 0 && i < 2; i++) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        int value = receive_int(status.MPI_SOURCE, status.MPI_TAG);
        observe("probed rank %d, received %d", status.MPI_SOURCE, value);
    }
    finish();
}

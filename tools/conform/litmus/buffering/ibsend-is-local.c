// ranks: 2
// standard: 3.7.3
// rule: the wait for MPI_Ibsend returns without the receive, and the data may then change
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    static char space[MPI_BSEND_OVERHEAD + sizeof data];
    MPI_Request request;
    start(argc, argv);
    if (rank == 0) {
        MPI_Buffer_attach(space, sizeof space);
        fill(data, 7);
        MPI_Ibsend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        fill(data, 0);
        signal_to(1);
    } else {
        await_signal(0);
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    finish();
}

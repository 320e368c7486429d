// ranks: 2
// standard: 3.5
// rule: messages keep their order whatever the modes of their sends
#include "../messages.h"

int main(int argc, char **argv)
{
    static char space[MPI_BSEND_OVERHEAD + sizeof(int)];
    MPI_Request request;
    int synchronous = 1, buffered = 2;
    start(argc, argv);
    if (rank == 0) {
        MPI_Buffer_attach(space, sizeof space);
        MPI_Issend(&synchronous, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Bsend(&buffered, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        send_int(3, 1, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int i = 0; rank == 1 && i < 3; i++)
        observe("received %d", receive_int(0, 0));
    finish();
}

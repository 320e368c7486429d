// ranks: 2
// standard: 3.7.4
// rule: nonblocking operations match in the order of their starts, not of their waits
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    int sent[] = {1, 2}, received[] = {0, 0};
    start(argc, argv);
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            MPI_Isend(&sent[i], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Irecv(&received[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 1)
        observe("received %d %d", received[0], received[1]);
    finish();
}

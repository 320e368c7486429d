// ranks: 2
// standard: 7.4.3
// rule: operations that are pending at MPI_Comm_free complete normally
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Comm comm;
    MPI_Request requests[2];
    int sent = 7, received = 0;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, comm, &requests[0]);
    dawdle();
    MPI_Issend(&sent, 1, MPI_INT, 1 - rank, 0, comm, &requests[1]);
    MPI_Comm_free(&comm);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    observe("received %d", received);
    finish();
}

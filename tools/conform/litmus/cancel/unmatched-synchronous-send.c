// ranks: 2
// standard: 3.8.4
// rule: the wait for a cancelled send returns, even if no receive is ever posted
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value = 7, cancelled;
    start(argc, argv);
    if (rank == 0) {
        MPI_Issend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        observe("cancelled %s", yes_no(cancelled));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    finish();
}

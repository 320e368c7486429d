// ranks: 1
// standard: 3.8.4
// rule: a receive that nothing matches can be cancelled, and its buffer stays as it was
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value = 7, cancelled;
    start(argc, argv);
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    observe("cancelled %s, buffer %d", yes_no(cancelled), value);
    finish();
}

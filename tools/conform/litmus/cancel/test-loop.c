// ranks: 1
// standard: 3.8.4
// rule: repeated tests of a cancelled receive succeed in the end
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int value, cancelled;
    start(argc, argv);
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, &status);
    MPI_Test_cancelled(&status, &cancelled);
    observe("cancelled %s", yes_no(cancelled));
    finish();
}

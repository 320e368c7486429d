// ranks: 2
// standard: 11.2.2
// rule: a send whose request was freed is delivered, even if its rank goes on to MPI_Finalize
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Request request;
    start(argc, argv);
    if (rank == 0) {
        fill(data, 7);
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    } else {
        be_late();
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    finish();
}

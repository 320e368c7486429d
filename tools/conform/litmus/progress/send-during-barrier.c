// ranks: 2
// standard: 2.9
// rule: a rank that waits in a collective still drives its pending send
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Request request = MPI_REQUEST_NULL;
    start(argc, argv);
    if (rank == 0) {
        fill(data, 7);
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    finish();
}

// ranks: 2
// standard: 11.10.4
// rule: MPI_Comm_disconnect waits for pending sends, so their buffers are free afterwards
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Comm comm;
    MPI_Request request;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 0) {
        fill(data, 7);
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, comm, &request);
        MPI_Request_free(&request);
        MPI_Comm_disconnect(&comm);
        fill(data, 0);
    } else {
        be_late();
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
        MPI_Comm_disconnect(&comm);
    }
    finish();
}

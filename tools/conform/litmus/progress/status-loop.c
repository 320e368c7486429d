// ranks: 2
// standard: 3.7.6
// rule: repeated calls of MPI_Request_get_status make progress, and leave the request alone
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    int value = 0;
    start(argc, argv);
    if (rank == 0) {
        send_int(7, 1, 0);
    } else {
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        for (int done = 0; !done;)
            MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        observe("the request is null: %s", yes_no(request == MPI_REQUEST_NULL));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        observe("received %d", value);
    }
    finish();
}

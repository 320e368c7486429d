// ranks: 2
// standard: 3.7.5
// provokes: message-truncated
// rule: when a request fails, MPI_Waitall returns MPI_ERR_IN_STATUS and the status says why
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Status status;
    int values[] = {1, 2}, class;
    start(argc, argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (rank == 1)
        MPI_Irecv(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Send(values, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        status.MPI_ERROR = MPI_SUCCESS;
        MPI_Error_class(MPI_Waitall(1, &request, &status), &class);
        observe("MPI_ERR_IN_STATUS: %s", yes_no(class == MPI_ERR_IN_STATUS));
        MPI_Error_class(status.MPI_ERROR, &class);
        observe("MPI_ERR_TRUNCATE: %s", yes_no(class == MPI_ERR_TRUNCATE));
    }
    finish();
}

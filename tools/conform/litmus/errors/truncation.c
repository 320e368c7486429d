// ranks: 2
// standard: 3.2.4
// provokes: message-truncated
// rule: a message that is too long for its receive gives MPI_ERR_TRUNCATE
#include "../litmus.h"

int main(int argc, char **argv)
{
    int values[] = {1, 2}, class;
    start(argc, argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        MPI_Send(values, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        MPI_Error_class(MPI_Recv(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE),
                        &class);
        observe("MPI_ERR_TRUNCATE: %s", yes_no(class == MPI_ERR_TRUNCATE));
    }
    finish();
}

// ranks: 1
// mode: run
// expect: message-truncated
// An error goes to the report and to the program, in the status of the request that failed.
#include <assert.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    int out[2] = {1, 2}, in[2] = {0};
    MPI_Request requests[2];
    MPI_Status statuses[2] = {{.MPI_ERROR = -1}, {.MPI_ERROR = -1}};
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Isend(out, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]); // here
    int error = MPI_Waitall(2, requests, statuses);
    assert(error == MPI_ERR_IN_STATUS && in[1] == 0);
    assert(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
    MPI_Finalize();
}

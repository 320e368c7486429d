// ranks: 1
#include <mpi.h>
#include <stddef.h>

static int query(void *state, MPI_Status *status)
{
    return MPI_ERR_OTHER; // wrong
    return MPI_SUCCESS; // right
}

static int release(void *state)
{
    return MPI_SUCCESS;
}

static int cancel(void *state, int complete)
{
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Request request;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // here
    MPI_Finalize();
}

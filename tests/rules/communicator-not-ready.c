// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
    MPI_Barrier(copy); // wrong
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(copy); // right
    MPI_Comm_free(&copy);
    MPI_Finalize();
}

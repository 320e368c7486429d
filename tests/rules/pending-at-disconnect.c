// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm link;
    MPI_Comm_dup(MPI_COMM_WORLD, &link);
    MPI_Request request;
    MPI_Ibarrier(link, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // right
    MPI_Comm_disconnect(&link); // here
    MPI_Wait(&request, MPI_STATUS_IGNORE); // wrong
    MPI_Finalize();
}

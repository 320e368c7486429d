// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm link;
    MPI_Comm_dup(MPI_COMM_WORLD, &link);
    MPI_Request request;
    MPI_Send_init(NULL, 0, MPI_INT, 0, 0, link, &request);
    MPI_Request_free(&request); // right
    MPI_Comm_disconnect(&link);
    MPI_Request_free(&request); // wrong
    MPI_Finalize();
}

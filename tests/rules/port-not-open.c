// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char port[MPI_MAX_PORT_NAME];
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Close_port(port); // wrong
    MPI_Comm link;
    char server[MPI_MAX_PORT_NAME];
    MPI_Bcast(rank == 0 ? port : server, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link); // here
    else
        MPI_Comm_connect(server, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
    MPI_Comm_disconnect(&link);
    MPI_Close_port(port); // right
    MPI_Finalize();
}

// ranks: 3
// mode: run
// expect: connection
// The server closes its port without accepting, and the clients then connect to the stale name.
#include <mpi.h>
#include <stdio.h>

enum { GREETING = 42 };

int main(int argc, char **argv)
{
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm side, link;
    int rank, greeting = GREETING;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int is_server = rank == 0;
    MPI_Comm_split(MPI_COMM_WORLD, is_server, rank, &side);

    if (is_server)
        MPI_Open_port(MPI_INFO_NULL, port);
    if (is_server)
        MPI_Close_port(port); // here
    MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);

    if (!is_server) {
        greeting = 0;
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, side, &link); // here
        MPI_Bcast(&greeting, 1, MPI_INT, 0, link);
        MPI_Comm_disconnect(&link);
    }
    MPI_Comm_free(&side);
    MPI_Finalize();
    if (greeting != GREETING)
        fprintf(stderr, "wrong result: greeting is %d\n", greeting);
    return greeting != GREETING;
}

// ranks: 3
// mode: run
// expect: clean
// Correct: the server keeps its port open until it has accepted the clients.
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
    MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);

    if (is_server) {
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, side, &link);
        MPI_Close_port(port);
        MPI_Bcast(&greeting, 1, MPI_INT, MPI_ROOT, link);
        MPI_Comm_disconnect(&link);
    }
    if (!is_server) {
        greeting = 0;
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, side, &link);
        MPI_Bcast(&greeting, 1, MPI_INT, 0, link);
        MPI_Comm_disconnect(&link);
    }
    MPI_Comm_free(&side);
    MPI_Finalize();
    if (greeting != GREETING)
        fprintf(stderr, "wrong result: greeting is %d\n", greeting);
    return greeting != GREETING;
}

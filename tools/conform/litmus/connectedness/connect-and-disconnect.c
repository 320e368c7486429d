// ranks: 2
// standard: 11.9
// rule: processes that met through a port can talk, disconnect and finalize
#include "../litmus.h"

int main(int argc, char **argv)
{
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm link;
    int theirs = -1;
    initialize(argc, argv);
    needs("working ports");
    if (rank == 0)
        MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
    else
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
    ready();
    MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &theirs, 1, MPI_INT, 0, 0, link, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&link);
    observe("received %d; the handle is null: %s", theirs, yes_no(link == MPI_COMM_NULL));
    if (rank == 0)
        MPI_Close_port(port);
    finish();
}

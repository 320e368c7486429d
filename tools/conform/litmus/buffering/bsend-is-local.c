// ranks: 2
// standard: 3.4
// rule: MPI_Bsend returns without its receive, so two ranks can both send first
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    static char space[MPI_BSEND_OVERHEAD + sizeof data];
    start(argc, argv);
    MPI_Buffer_attach(space, sizeof space);
    fill(data, rank + 1);
    MPI_Bsend(data, LARGE, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Recv(data, LARGE, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    observe("intact: %s", all_are(data, 2 - rank));
    finish();
}

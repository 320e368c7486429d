// ranks: 2
// standard: 11.2.2
// rule: MPI_Finalize delivers what is in the attached buffer, which is free afterwards
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    static char space[MPI_BSEND_OVERHEAD + sizeof data];
    start(argc, argv);
    if (rank == 0) {
        MPI_Buffer_attach(space, sizeof space);
        fill(data, 7);
        MPI_Bsend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
        be_late();
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    finish();
    memset(space, 0, sizeof space);
}

// ranks: 2
// standard: 3.4
// rule: the data may change as soon as MPI_Send has returned
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    start(argc, argv);
    if (rank == 0) {
        fill(data, 7);
        MPI_Send(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD);
        fill(data, 0);
    } else {
        be_late();
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        observe("intact: %s", all_are(data, 7));
    }
    finish();
}

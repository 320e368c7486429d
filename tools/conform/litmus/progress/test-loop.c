// ranks: 2
// standard: 3.7.4
// rule: repeated tests complete a large message, with no other call on either side
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Request request;
    start(argc, argv);
    if (rank == 0) {
        fill(data, 7);
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Irecv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    }
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    observe("intact: %s", all_are(data, 7));
    finish();
}

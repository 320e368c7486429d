// ranks: 2
// standard: 3.5
// rule: a small message does not overtake a large one
#include "../messages.h"

int main(int argc, char **argv)
{
    static int data[LARGE];
    MPI_Request request;
    start(argc, argv);
    if (rank == 0) {
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        send_int(1, 1, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int i = 0, count; rank == 1 && i < 2; i++) {
        MPI_Status status;
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        observe("received a %s message", count == LARGE ? "large" : "small");
    }
    finish();
}

// ranks: 2
// standard: 3.9
// rule: persistent sends are ordered by their starts, not by their creation
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    int values[] = {1, 2};
    start(argc, argv);
    if (rank == 0) {
        for (int i = 0; i < 2; i++)
            MPI_Send_init(&values[i], 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Start(&requests[1]);
        MPI_Start(&requests[0]);
        for (int i = 0; i < 2; i++) {
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            MPI_Request_free(&requests[i]);
        }
    }
    for (int i = 0; rank == 1 && i < 2; i++)
        observe("received %d", receive_int(0, 0));
    finish();
}

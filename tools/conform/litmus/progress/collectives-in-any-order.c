// ranks: 2
// standard: 6.12
// rule: ranks may wait for their nonblocking collectives in different orders
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    start(argc, argv);
    int values[] = {10 + rank, 20 + rank};
    for (int root = 0; root < 2; root++)
        MPI_Ibcast(&values[root], 1, MPI_INT, root, MPI_COMM_WORLD, &requests[root]);
    MPI_Wait(&requests[1 - rank], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[rank], MPI_STATUS_IGNORE);
    observe("received %d %d", values[0], values[1]);
    finish();
}

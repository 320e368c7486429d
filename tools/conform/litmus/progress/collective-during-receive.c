// ranks: 2
// standard: 6.12
// rule: a rank that waits in a receive still drives its nonblocking collective
#include "../messages.h"

int main(int argc, char **argv)
{
    MPI_Request request;
    start(argc, argv);
    int mine = rank + 1, sum = 0;
    MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    if (rank == 1)
        await_signal(0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0)
        signal_to(1);
    observe("sum %d", sum);
    finish();
}

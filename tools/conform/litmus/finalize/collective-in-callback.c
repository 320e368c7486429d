// ranks: 2
// standard: 11.2.4
// rule: collectives work in the delete callbacks of MPI_COMM_SELF
#include "../callbacks.h"

static int add_up(MPI_Comm comm, int key, void *value, void *extra)
{
    int mine = rank + 1, sum = 0;
    MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    observe("sum %d", sum);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    on_deletion(MPI_COMM_SELF, add_up, NULL);
    finish();
}

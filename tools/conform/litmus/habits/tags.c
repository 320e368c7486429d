// ranks: 1
/* The largest tag. */
#include "../litmus.h"

int main(int argc, char **argv)
{
    int *bound, found;
    start(argc, argv);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    if (found && *bound >= 32767)
        observe("tag_ub = %d", *bound);
    MPI_Finalize();
}

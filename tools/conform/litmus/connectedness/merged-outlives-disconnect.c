// ranks: 1
// standard: 11.10.4
// rule: disconnecting one communicator leaves the others between the two jobs working
#include "../family.h"

int main(int argc, char **argv)
{
    MPI_Comm link = start_family(argc, argv), merged;
    int mine = is_child + 1, sum = 0;
    MPI_Intercomm_merge(link, is_child, &merged);
    MPI_Comm_disconnect(&link);
    MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, merged);
    observe("sum %d", sum);
    MPI_Comm_free(&merged);
    finish();
}

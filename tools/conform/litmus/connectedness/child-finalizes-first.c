// ranks: 1
// standard: 11.10.4
// rule: a connected child may reach MPI_Finalize long before its parent takes its message
#include "../family.h"

int main(int argc, char **argv)
{
    MPI_Comm link = start_family(argc, argv);
    int value = is_child ? 7 : 0;
    if (is_child) {
        MPI_Send(&value, 1, MPI_INT, 0, 0, link);
    } else {
        be_late();
        MPI_Recv(&value, 1, MPI_INT, 0, 0, link, MPI_STATUS_IGNORE);
        observe("received %d", value);
    }
    MPI_Comm_free(&link);
    finish();
}

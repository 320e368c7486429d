// ranks: 1
// standard: 9.1.2
// rule: MPI_COMM_WORLD has the predefined attributes, and MPI_TAG_UB is at least 32767
#include "../litmus.h"

int main(int argc, char **argv)
{
    int *value, found;
    start(argc, argv);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &value, &found);
    observe("MPI_TAG_UB is at least 32767: %s", yes_no(found && *value >= 32767));
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, &value, &found);
    observe("MPI_IO is set: %s", yes_no(found));
    finish();
}

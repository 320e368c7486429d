// ranks: 1
// standard: 11.8.2
// rule: MPI_Comm_get_parent gives MPI_COMM_NULL once that communicator is freed
#include "../family.h"

int main(int argc, char **argv)
{
    MPI_Comm link = start_family(argc, argv), parent;
    MPI_Comm_free(&link);
    MPI_Comm_get_parent(&parent);
    observe("has a parent: %s", yes_no(parent != MPI_COMM_NULL));
    finish();
}

// ranks: 1
// standard: 11.8.2
// rule: MPI_Comm_get_parent gives MPI_COMM_NULL in a process that was not spawned
#include "../litmus.h"

int main(int argc, char **argv)
{
    MPI_Comm parent;
    start(argc, argv);
    MPI_Comm_get_parent(&parent);
    observe("has a parent: %s", yes_no(parent != MPI_COMM_NULL));
    finish();
}

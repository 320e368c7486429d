// ranks: 1
// standard: 11.10.4
// rule: MPI_Comm_disconnect runs the delete callbacks, as MPI_Comm_free does
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm comm;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    on_deletion(comm, note_deletion, "a");
    MPI_Comm_disconnect(&comm);
    observe("deleted [%s]", deleted);
    finish();
}

// ranks: 1
// standard: 11.2.4
// rule: MPI_Finalize frees MPI_COMM_SELF before it affects anything else
#include "../callbacks.h"

int main(int argc, char **argv)
{
    start(argc, argv);
    on_deletion(MPI_COMM_WORLD, note_deletion, "w");
    on_deletion(MPI_COMM_SELF, note_deletion, "s");
    on_deletion(MPI_COMM_WORLD, note_deletion, "w");
    finish();
    /* Whether those of MPI_COMM_WORLD are deleted at all is open. */
    observe("deleted first [%.1s]", deleted);
}

// ranks: 1
/* Whether delete callbacks run, and what those of MPI_COMM_WORLD see in MPI_Finalize. */
#include "../callbacks.h"

static int ask(MPI_Comm comm, int key, void *value, void *extra)
{
    int finalized;
    MPI_Finalized(&finalized);
    observe("finalized_in_world_callbacks = %s", truth(finalized));
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Comm comm;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    on_deletion(comm, note_deletion, "a");
    MPI_Comm_free(&comm);
    observe("skips_delete_callbacks = %s", truth(!*deleted));
    on_deletion(MPI_COMM_WORLD, ask, NULL);
    MPI_Finalize();
}

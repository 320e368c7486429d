// ranks: 1
// standard: 11.2.4
// rule: a delete callback of MPI_COMM_SELF can free a communicator, whose callbacks then run
#include "../callbacks.h"

static MPI_Comm cached;

static int release(MPI_Comm comm, int key, void *value, void *extra)
{
    return MPI_Comm_free(&cached);
}

int main(int argc, char **argv)
{
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &cached);
    on_deletion(cached, note_deletion, "a");
    on_deletion(MPI_COMM_SELF, release, NULL);
    finish();
    observe("deleted [%s]", deleted);
}

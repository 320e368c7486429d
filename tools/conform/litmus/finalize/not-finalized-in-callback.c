// ranks: 1
// standard: 11.2.4
// rule: MPI_Finalized gives false in the delete callbacks of MPI_COMM_SELF
#include "../callbacks.h"

static int ask(MPI_Comm comm, int key, void *value, void *extra)
{
    int finalized;
    MPI_Finalized(&finalized);
    observe("finalized in the callback: %s", yes_no(finalized));
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    on_deletion(MPI_COMM_SELF, ask, NULL);
    finish();
}

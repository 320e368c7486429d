// ranks: 1
// standard: 11.2.4
// rule: jobs can still talk and disconnect in the delete callbacks of MPI_COMM_SELF
#include "../callbacks.h"
#include "../family.h"

static int part(MPI_Comm comm, int key, void *value, void *extra)
{
    MPI_Comm *link = value;
    int theirs = -1;
    MPI_Sendrecv(&is_child, 1, MPI_INT, 0, 0, &theirs, 1, MPI_INT, 0, 0, *link, MPI_STATUS_IGNORE);
    observe("received %d", theirs);
    return MPI_Comm_disconnect(link);
}

int main(int argc, char **argv)
{
    MPI_Comm link = start_family(argc, argv);
    on_deletion(MPI_COMM_SELF, part, &link);
    finish();
}

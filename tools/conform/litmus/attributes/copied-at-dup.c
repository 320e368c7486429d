// ranks: 1
// standard: 7.7.2
// rule: MPI_Comm_dup runs the copy callback once, and the copy gets the value that it returns
#include "../callbacks.h"

static int copies;

static int copy(MPI_Comm comm, int key, void *extra, void *value, void *result, int *flag)
{
    copies++;
    *(char **)result = "b";
    *flag = 1;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Comm comm;
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(copy, note_deletion, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "a");
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    observe("%d call: old %s, new %s", copies, value_of(MPI_COMM_WORLD, key), value_of(comm, key));
    MPI_Comm_free(&comm);
    observe("deleted [%s]", deleted);
    MPI_Comm_free_keyval(&key);
    finish();
}

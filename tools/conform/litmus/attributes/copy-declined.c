// ranks: 1
// standard: 7.7.2
// rule: a copy callback that clears its flag keeps the attribute off the duplicate
#include "../callbacks.h"

static int decline(MPI_Comm comm, int key, void *extra, void *value, void *result, int *flag)
{
    *(char **)result = "b";
    *flag = 0;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Comm comm;
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(decline, note_deletion, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "a");
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    observe("the duplicate has %s", value_of(comm, key));
    MPI_Comm_free(&comm);
    observe("deleted [%s]", deleted);
    MPI_Comm_free_keyval(&key);
    finish();
}

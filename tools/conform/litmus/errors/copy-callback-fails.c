// ranks: 1
// standard: 7.7.2
// provokes: callback-failed
// rule: a copy callback that fails makes MPI_Comm_dup fail
#include "../litmus.h"

static int fail(MPI_Comm comm, int key, void *extra, void *value, void *result, int *flag)
{
    *flag = 0;
    return MPI_ERR_OTHER;
}

int main(int argc, char **argv)
{
    MPI_Comm comm;
    int key;
    start(argc, argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_create_keyval(fail, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    observe("failed: %s", yes_no(MPI_Comm_dup(MPI_COMM_WORLD, &comm) != MPI_SUCCESS));
    MPI_Comm_free_keyval(&key);
    finish();
}

// ranks: 1
// standard: 7.7.2
// provokes: callback-failed
// rule: a delete callback that fails makes MPI_Comm_delete_attr fail
#include "../litmus.h"

static int result = MPI_ERR_OTHER;

static int give_result(MPI_Comm comm, int key, void *value, void *extra)
{
    return result;
}

int main(int argc, char **argv)
{
    int key;
    start(argc, argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, give_result, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    observe("failed: %s", yes_no(MPI_Comm_delete_attr(MPI_COMM_WORLD, key) != MPI_SUCCESS));
    result = MPI_SUCCESS;
    MPI_Comm_free_keyval(&key);
    finish();
}

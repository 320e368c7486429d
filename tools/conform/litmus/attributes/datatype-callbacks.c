// ranks: 1
// standard: 7.7.4
// rule: MPI_Type_dup copies the attributes of a datatype, and MPI_Type_free deletes them
#include "../litmus.h"

static int count(MPI_Datatype type, int key, void *deletions, void *extra)
{
    ++*(int *)deletions;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Datatype pair, copy;
    int key, deletions = 0;
    start(argc, argv);
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count, &key, NULL);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_set_attr(pair, key, &deletions);
    MPI_Type_dup(pair, &copy);
    MPI_Type_free(&copy);
    MPI_Type_free(&pair);
    observe("%d deletions", deletions);
    MPI_Type_free_keyval(&key);
    finish();
}

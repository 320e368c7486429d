// ranks: 1
// standard: 7.4.2
// rule: MPI_Comm_split and MPI_Comm_create copy no attributes
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm split, created;
    MPI_Group group;
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "a");
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &split);
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Comm_create(MPI_COMM_WORLD, group, &created);
    observe("split %s, created %s", value_of(split, key), value_of(created, key));
    MPI_Group_free(&group);
    MPI_Comm_free(&split);
    MPI_Comm_free(&created);
    MPI_Comm_free_keyval(&key);
    finish();
}

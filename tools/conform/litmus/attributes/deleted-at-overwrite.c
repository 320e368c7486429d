// ranks: 1
// standard: 7.7.2
// rule: MPI_Comm_set_attr runs the delete callback on the old value, even for an equal new one
#include "../callbacks.h"

int main(int argc, char **argv)
{
    char *name = "b";
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "a");
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, name);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, name);
    observe("deleted [%s], left %s", deleted, value_of(MPI_COMM_WORLD, key));
    MPI_Comm_free_keyval(&key);
    finish();
}

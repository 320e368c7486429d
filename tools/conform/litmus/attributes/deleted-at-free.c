// ranks: 1
// standard: 7.7.2
// rule: MPI_Comm_free runs the delete callback of each attribute, once
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm comm;
    int keys[3];
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    /* The names are alike, since the order is open. */
    for (int i = 0; i < 3; i++) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &keys[i], NULL);
        MPI_Comm_set_attr(comm, keys[i], "a");
    }
    MPI_Comm_free(&comm);
    observe("deleted [%s]", deleted);
    for (int i = 0; i < 3; i++)
        MPI_Comm_free_keyval(&keys[i]);
    finish();
}

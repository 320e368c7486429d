// ranks: 1
// standard: 11.2.4
// rule: the attributes of MPI_COMM_SELF are deleted in the reverse order of their setting
#include "../callbacks.h"

int main(int argc, char **argv)
{
    int keys[3];
    start(argc, argv);
    for (int i = 0; i < 3; i++)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &keys[i], NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[1], "a");
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[2], "b");
    MPI_Comm_set_attr(MPI_COMM_SELF, keys[0], "c");
    for (int i = 0; i < 3; i++)
        MPI_Comm_free_keyval(&keys[i]);
    finish();
    observe("deleted [%s]", deleted);
}

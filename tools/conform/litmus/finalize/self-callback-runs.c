// ranks: 1
// standard: 11.2.4
// rule: MPI_Finalize runs the delete callbacks of MPI_COMM_SELF
#include "../callbacks.h"

int main(int argc, char **argv)
{
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, "a");
    MPI_Comm_free_keyval(&key);
    finish();
    observe("deleted [%s]", deleted);
}

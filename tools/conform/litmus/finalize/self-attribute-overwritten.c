// ranks: 1
// standard: 7.7.2
// rule: overwriting deletes and sets anew, so MPI_Finalize deletes that attribute first
#include "../callbacks.h"

int main(int argc, char **argv)
{
    int first, second;
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &first, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, note_deletion, &second, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, first, "a");
    MPI_Comm_set_attr(MPI_COMM_SELF, second, "b");
    MPI_Comm_set_attr(MPI_COMM_SELF, first, "c");
    MPI_Comm_free_keyval(&first);
    MPI_Comm_free_keyval(&second);
    finish();
    observe("deleted [%s]", deleted);
}

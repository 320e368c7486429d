// ranks: 1
// standard: 7.7.2
// rule: the callbacks of a freed key keep running until its last attribute is gone
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm first, second;
    int key;
    start(argc, argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &first);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &key, NULL);
    MPI_Comm_set_attr(first, key, "a");
    MPI_Comm_free_keyval(&key);
    observe("the variable is MPI_KEYVAL_INVALID: %s", yes_no(key == MPI_KEYVAL_INVALID));
    MPI_Comm_dup(first, &second);
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
    observe("deleted [%s]", deleted);
    finish();
}

// ranks: 1
// standard: 7.7.2
// rule: a delete callback gets the key, the value and the extra state that it was made with
#include "../litmus.h"

static int own_key, own_value, own_extra;

static int compare(MPI_Comm comm, int key, void *value, void *extra)
{
    observe("same key %s, value %s, state %s", yes_no(key == own_key), yes_no(value == &own_value),
            yes_no(extra == &own_extra));
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, compare, &own_key, &own_extra);
    MPI_Comm_set_attr(MPI_COMM_WORLD, own_key, &own_value);
    MPI_Comm_delete_attr(MPI_COMM_WORLD, own_key);
    MPI_Comm_free_keyval(&own_key);
    finish();
}

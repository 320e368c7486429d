// ranks: 2
// standard: 7.4.2
// rule: MPI_Comm_idup copies the attributes as they are at the moment of the call
#include "../callbacks.h"

int main(int argc, char **argv)
{
    MPI_Comm comm;
    MPI_Request request;
    int key;
    start(argc, argv);
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "a");
    MPI_Comm_idup(MPI_COMM_WORLD, &comm, &request);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, "b");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    observe("the duplicate has %s", value_of(comm, key));
    MPI_Comm_free(&comm);
    MPI_Comm_free_keyval(&key);
    finish();
}

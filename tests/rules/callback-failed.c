// ranks: 1
#include <mpi.h>

static int release(MPI_Comm comm, int key, void *value, void *extra)
{
    return MPI_ERR_OTHER; // wrong
    return MPI_SUCCESS; // right
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    MPI_Comm_delete_attr(MPI_COMM_WORLD, key); // here
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>

static MPI_Comm cached;

static int release(MPI_Comm comm, int key, void *value, void *extra)
{
    return MPI_Comm_free(&cached); // here
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int key;
    MPI_Comm_dup(MPI_COMM_WORLD, &cached);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL); // wrong
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL); // right
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>
#include <stdlib.h>

static int release_state(MPI_Comm comm, int key, void *state, void *extra)
{
    free(state);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int key;
    MPI_Comm library;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release_state, &key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &library); // here
    MPI_Comm_set_attr(library, key, malloc(100));
    MPI_Comm_free(&library); // right
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();
}

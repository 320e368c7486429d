#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int release(MPI_Comm comm, int key, void *state, void *extra)
{
    puts("state released");
    free(state);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    int key;
    MPI_Comm library;
    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &library);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, NULL);
    MPI_Comm_set_attr(library, key, malloc(100));
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();
    return 0;
}

// ranks: 2
// expect: clean
// Correct: one callback on MPI_COMM_WORLD makes no MPI call, and the other asks MPI_Finalized
// first.
#include <mpi.h>
#include <stdlib.h>

static MPI_Comm private_comm;
static int callbacks;

static int release_memory(MPI_Comm comm, int key, void *value, void *extra)
{
    callbacks++;
    free(value);
    return MPI_SUCCESS;
}

static int release_comm(MPI_Comm comm, int key, void *value, void *extra)
{
    callbacks++;
    int finalized;
    MPI_Finalized(&finalized);
    return finalized ? MPI_SUCCESS : MPI_Comm_free(value);
}

static void cache(MPI_Comm_delete_attr_function *release, void *value)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, value);
    MPI_Comm_free_keyval(&key);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &private_comm);
    cache(release_memory, malloc(1));
    cache(release_comm, &private_comm);
    MPI_Finalize();
    return callbacks != 2;
}

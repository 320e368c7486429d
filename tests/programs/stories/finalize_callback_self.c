// ranks: 2
// mode: run
// expect: clean
// Correct: cleanup that calls MPI hangs off MPI_COMM_SELF, whose callbacks run while MPI is still
// fully usable.
#include <mpi.h>
#include <stdio.h>

static MPI_Comm private_comm;
static int cleanups, ranks_seen, finalized_in_callback;

static int shut_down_library(MPI_Comm comm, int key, void *value, void *extra)
{
    int one = 1;
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    cleanups++;
    MPI_Finalized(&finalized_in_callback);
    MPI_Allreduce(&one, &ranks_seen, 1, MPI_INT, MPI_SUM, private_comm);
    return MPI_Comm_free(&private_comm);
}

int main(int argc, char **argv)
{
    int size, key;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_dup(MPI_COMM_WORLD, &private_comm);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, shut_down_library, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Finalize();

    int bad = cleanups != 1 || finalized_in_callback || ranks_seen != size;
    if (bad)
        fprintf(stderr, "wrong result: cleanups=%d finalized=%d ranks=%d\n", cleanups,
                finalized_in_callback, ranks_seen);
    return bad;
}

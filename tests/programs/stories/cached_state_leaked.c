// ranks: 2
// mode: run
// expect: leak
// The library never frees its private communicator, so the callback that releases its cached state
// never runs.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

struct state {
    int sums_done;
};
static int state_key = MPI_KEYVAL_INVALID;
static int releases;

static int release_state(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm;
    (void)key;
    (void)extra;
    free(value);
    releases++;
    return MPI_SUCCESS;
}

static struct state *state_of(MPI_Comm comm)
{
    struct state *state;
    int found;
    MPI_Comm_get_attr(comm, state_key, &state, &found);
    if (!found) {
        state = calloc(1, sizeof *state);
        MPI_Comm_set_attr(comm, state_key, state);
    }
    return state;
}

int main(int argc, char **argv)
{
    MPI_Comm private_comm;
    int size, one = 1, total, bad = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release_state, &state_key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &private_comm); // here

    for (int i = 0; i < 3; i++) {
        MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, private_comm);
        state_of(private_comm)->sums_done++;
        bad |= total != size;
    }
    bad |= state_of(private_comm)->sums_done != 3 || releases != 0;

    MPI_Comm_free_keyval(&state_key);
    MPI_Finalize();
    if (bad)
        fprintf(stderr, "wrong result: state released %d times\n", releases);
    return bad;
}

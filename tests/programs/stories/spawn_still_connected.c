// ranks: 2
// mode: run
// expect: clean
// Correct: one of three shared communicators is disconnected and two are only freed, so both jobs
// finalize still connected.
#include <mpi.h>
#include <stdio.h>

enum { CHILDREN = 2, BRIDGE_TAG = 7 };

int main(int argc, char **argv)
{
    MPI_Comm spawned, merged, bridge;
    int remote_size, one = 1, total, bad = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&spawned);
    int is_child = spawned != MPI_COMM_NULL;
    if (!is_child)
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, CHILDREN, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &spawned,
                       MPI_ERRCODES_IGNORE);

    int local_size;
    MPI_Comm_size(MPI_COMM_WORLD, &local_size);
    MPI_Comm_remote_size(spawned, &remote_size);
    int remote_leader = is_child ? 0 : local_size;
    MPI_Intercomm_merge(spawned, is_child, &merged);
    MPI_Intercomm_create(MPI_COMM_WORLD, 0, merged, remote_leader, BRIDGE_TAG, &bridge);

    MPI_Comm_disconnect(&spawned);
    bad |= spawned != MPI_COMM_NULL;

    /* The other two communicators still reach the other job. */
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, merged);
    bad |= total != local_size + remote_size;
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, bridge);
    bad |= total != remote_size;
    MPI_Allreduce(MPI_IN_PLACE, &bad, 1, MPI_INT, MPI_MAX, merged);

    MPI_Comm_free(&bridge);
    MPI_Comm_free(&merged);
    MPI_Finalize();
    if (bad)
        fprintf(stderr, "wrong result: a sum across the two jobs is off\n");
    return bad;
}

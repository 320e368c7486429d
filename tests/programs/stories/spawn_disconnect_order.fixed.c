// ranks: 2
// mode: run
// expect: clean
// Correct: parents and children disconnect their two shared intercommunicators in the same order.
#include <mpi.h>
#include <stdio.h>

enum { CHILDREN = 2, BRIDGE_TAG = 7 };

int main(int argc, char **argv)
{
    MPI_Comm spawned, merged, bridge;
    int local_size, remote_size, one = 1, total;
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&spawned);
    int is_child = spawned != MPI_COMM_NULL;
    if (!is_child)
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, CHILDREN, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &spawned,
                       MPI_ERRCODES_IGNORE);

    MPI_Comm_size(MPI_COMM_WORLD, &local_size);
    MPI_Comm_remote_size(spawned, &remote_size);
    MPI_Intercomm_merge(spawned, is_child, &merged);
    MPI_Intercomm_create(MPI_COMM_WORLD, 0, merged, is_child ? 0 : local_size, BRIDGE_TAG, &bridge);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, bridge);
    MPI_Comm_free(&merged);

    MPI_Comm_disconnect(&bridge);
    MPI_Comm_disconnect(&spawned);
    MPI_Finalize();
    if (total != remote_size)
        fprintf(stderr, "wrong result: counted %d remote processes\n", total);
    return total != remote_size;
}

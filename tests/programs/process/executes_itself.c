// ranks: 3
// expect: clean
// It starts itself again before MPI_Init, as programs do to change their limits, and keeps its id.
#include <assert.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char id[16];
    snprintf(id, sizeof id, "%d", getpid());
    const char *first_id = getenv("FIRST_ID");
    if (!first_id && setenv("FIRST_ID", id, 1) == 0)
        execv("/proc/self/exe", argv);
    assert(first_id && strcmp(first_id, id) == 0);

    int rank, sum, ends[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    assert(sum == 3 && pipe(ends) == 0);
    assert(fcntl(*ends, F_SETOWN, getpid()) == 0 && fcntl(*ends, F_GETOWN) == getpid());
    MPI_Finalize();
}

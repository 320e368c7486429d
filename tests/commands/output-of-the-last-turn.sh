#!/usr/bin/env bash
# A nonblocking call stops the run. Its rank's output still goes up to its next blocking call.
cat >late.c <<'END'
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, value = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Ibcast(&value, 1, MPI_INT, rank, MPI_COMM_WORLD, &request);
    for (volatile int work = 0; work < 20000000 * rank; work++)
        ;
    printf("%d has started\n", rank);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("%d has waited\n", rank);
    return MPI_Finalize();
}
END
status=0
mpisim run -n 2 late.c >out 2>err || status=$?
[ $status = 1 ]
grep -q collective-root-mismatch err
printf '0 has started\n1 has started\n' | diff - out

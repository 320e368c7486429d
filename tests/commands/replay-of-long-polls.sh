#!/usr/bin/env bash
# A record's millions of failed polls are replayed in a moment, and each function's count is exact.
cat >polls.c <<'PROGRAM'
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int value = 0, received, probes = 0, tests = 0, found = 0, done = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Irecv(&received, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, &request);
    MPI_Send(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
    MPI_Send(&value, 1, MPI_INT, 0, 2, MPI_COMM_WORLD);
    while (!found || !done) {
        if (!found && ++probes)
            MPI_Iprobe(MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        if (!done && ++tests)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_Recv(&received, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("%d probes, %d tests\n", probes, tests);
    MPI_Finalize();
}
PROGRAM
mpisim cc polls.c -o polls

cat >polls.schedule <<'SCHEDULE'
mpisim schedule 1
program "./polls"
ranks 1
recorded "MPICH"
rank 0 MPI_Iprobe 1 try 1-2000000: match none
rank 0 MPI_Iprobe 1 try 2000001: match 0
rank 0 MPI_Test 1 try 1-70000: ready no
rank 0 MPI_Test 1 try 70001: ready yes
SCHEDULE

# With a turn for each poll, it would take more processor time than this.
ulimit -t 3
[ "$(mpisim replay polls.schedule)" = "2000001 probes, 70001 tests" ]

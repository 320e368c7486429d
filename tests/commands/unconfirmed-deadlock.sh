#!/usr/bin/env bash
# A deadlock that needs a second run is reported if that run is harmless, and else named as a doubt.
cat >polls.c <<'END'
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, out = 0, in, done = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Isend(&out, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
    while (!done)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    MPI_Recv(&in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
END
mpisim cc polls.c -o polls
mpisim run -n 2 ./polls 2>forked || true
grep 'error\[deadlock-without-buffering' forked
mpisim run -n 2 env ./polls 2>wrapped
grep 'not checked: it may hang with less buffering' wrapped
mpisim run -n 2 --model strict env ./polls 2>unbuffered || true
grep 'error\[deadlock' unbuffered

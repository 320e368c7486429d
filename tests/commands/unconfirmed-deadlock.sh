#!/usr/bin/env bash
# A deadlock that needs a second run is reported; if that run cannot be made, it is a doubt.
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
mpisim run -n 2 env ./polls 2>wrapped || true
grep 'error\[deadlock-without-buffering' wrapped

# The file is too large to keep, and the second run would read it.
fallocate -l 300M large
status=0
mpisim run -n 2 sh -c 'true <large; true >large; exec ./polls' 2>doubted || status=$?
[ "$status" = 3 ]
grep 'may hang with less buffering' doubted
grep 'large held before' doubted

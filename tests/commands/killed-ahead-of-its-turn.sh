#!/usr/bin/env bash
# A rank takes its message directly and dies, while the simulator waits for a slow third one.
cat >ahead.c <<'END'
#include <mpi.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Recv(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        puts("received");
        raise(SIGKILL);
    } else if (rank == 1) {
        poll(NULL, 0, 100);
    } else {
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
END
for _ in 1 2 3 4 5; do
    status=0
    mpisim run -n 3 ahead.c >out 2>err || status=$?
    [ $status = 1 ]
    grep -q rank-crashed err
    echo received | diff - out
done

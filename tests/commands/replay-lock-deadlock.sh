#!/bin/bash
# A deadlock that needs another lock order replays, though the late rank never gets its turn.
cat >hold.c <<'PROGRAM'
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, slot = 0, token = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&slot, sizeof slot, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == 0)
        usleep(1000);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Win_unlock(0, win);
    if (rank == 1)
        MPI_Send(&token, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Win_free(&win);
    MPI_Finalize();
}
PROGRAM

mpisim run -n 2 hold.c
mpisim explore -n 2 --save hold.schedule hold.c 2>found && exit 1
grep -q 'it happens when' found
mpisim replay hold.schedule 2>replayed && exit 1
grep -q '^error\[deadlock\]' replayed

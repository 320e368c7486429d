#!/usr/bin/env bash
# A seeded run of waits for some or any gives a schedule that repeats it.
cat >waits.c <<'END'
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, count, indices[3];
    MPI_Request requests[3];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank > 0) {
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return MPI_Finalize();
    }
    for (int i = 0; i < 3; i++)
        MPI_Irecv(NULL, 0, MPI_INT, i < 2 ? i + 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitany(3, requests, indices, MPI_STATUS_IGNORE);
    printf("any %d\n", indices[0]);
    for (int left = 2; left > 0; left -= count) {
        MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
        printf("%d from %d\n", count, indices[0]);
    }
    return MPI_Finalize();
}
END
mpisim cc waits.c -o waits
for seed in $(seq 6); do
    mpisim run -n 3 --seed "$seed" --save waits.schedule ./waits >first
    grep -qx 'any 2' first
    grep -v '+local' waits.schedule >bare.schedule
    mpisim replay waits.schedule | diff first -
    mpisim replay bare.schedule | diff first -
done

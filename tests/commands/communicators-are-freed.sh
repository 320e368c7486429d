#!/usr/bin/env bash
# A loop that makes, uses and frees communicators, windows and files does not make the simulator
# grow.
cat >loop.c <<'PROGRAM'
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int round = 0, received; round < atoi(argv[1]); round++) {
        MPI_Comm comm;
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Sendrecv(&round, 1, MPI_INT, 0, 0, &received, 1, MPI_INT, 0, 0, comm,
                     MPI_STATUS_IGNORE);
        MPI_Win win;
        MPI_Win_create(&received, sizeof received, 1, MPI_INFO_NULL, comm, &win);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Accumulate(&round, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
        MPI_Win_unlock(0, win);
        MPI_Win_free(&win);
        MPI_File file;
        MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
        MPI_File_write_shared(file, &round, 1, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
        MPI_Comm_free(&comm);
    }
    MPI_Finalize();
}
PROGRAM
mpisim cc loop.c -o loop

# The parent of a rank that is a script is the simulator.
cat >rank.sh <<'SCRIPT'
./loop "$1" && grep -q '^Name:.mpisim$' "/proc/$PPID/status" &&
    awk '/^RssAnon:/ { print $2 }' "/proc/$PPID/status"
SCRIPT

# The address sanitizer keeps what is freed, but finds leaks by itself.
[ -z "${SANITIZED:-}" ] || exec mpisim run -n 1 ./loop 200

# By then, the search for hidden deadlocks holds all that it ever will.
few=$(mpisim run -n 1 sh rank.sh 5000)
many=$(mpisim run -n 1 sh rank.sh 8000)
echo "kilobytes: $few, then $many"
[ "$few" -gt 0 ]
[ $((many - few)) -lt 1200 ]

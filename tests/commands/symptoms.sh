#!/bin/bash
# One fault gives one finding, and what follows from it is a note, unless the fault is suppressed.
cat >race.c <<'PROGRAM'
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, got = -1;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Irecv(&got, 1, MPI_INT, (rank + 2) % 3, 0, MPI_COMM_WORLD, &request);
    MPI_Rsend(&rank, 1, MPI_INT, (rank + 1) % 3, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return got == 0;
}
PROGRAM

for command in run explore; do
    status=0
    mpisim "$command" -n 3 race.c 2>report || status=$?
    test "$status" = 1
    test "$(grep -c '^error' report)" = 1
    grep -q '^error\[ready-send-too-early\]' report
    grep -q 'later, perhaps as a result: rank 1 exited with status 1' report

    status=0
    mpisim "$command" -n 3 --suppress ready-send-too-early race.c 2>report || status=$?
    test "$status" = 1
    grep -q '^error\[rank-failed\]' report
done

cat >apart.c <<'PROGRAM'
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    if (rank == 0)
        MPI_Type_contiguous(-1, MPI_INT, &type);
    if (rank == argv[1][0] - '0')
        MPI_Type_commit(&type);
    MPI_Finalize();
    return rank == argv[2][0] - '0';
}
PROGRAM

# Only the rank whose call failed is excused for a null handle, or for failing.
errors() {
    mpisim run -n 2 apart.c "$@" 2>&1 | sed -n 's/^error\[\([^]]*\)\].*/\1/p' | sort | xargs
}
test "$(errors 0 0)" = "negative-count"
test "$(errors 1 0)" = "negative-count null-handle"
test "$(errors 0 1)" = "negative-count rank-failed"

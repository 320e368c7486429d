#!/usr/bin/env bash
# A datatype works at the greatest depth allowed, and one level more ends the run.
cat >deep.c <<'PROGRAM'
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static char out[4004] = {[4000] = 7}, in[4004];
    MPI_Datatype type, inner = MPI_CHAR;
    MPI_Init(&argc, &argv);
    for (int depth = 1; depth <= atoi(argv[1]); depth++, inner = type) {
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2 * depth},
                               (MPI_Datatype[]){inner, MPI_SIGNED_CHAR}, &type);
        if (depth > 1)
            MPI_Type_free(&inner);
    }
    MPI_Type_commit(&type);
    MPI_Sendrecv(out, 1, type, 0, 0, in, 1, type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    assert(in[4000] == 7);
    MPI_Type_free(&type);
    MPI_Finalize();
}
PROGRAM

mpisim run -n 1 deep.c 2000
status=0
mpisim run -n 1 deep.c 2001 2>errors || status=$?
[ "$status" = 2 ]
grep -q 'nested more than 2000 levels' errors

#!/usr/bin/env bash
# Ranks get the arguments, environment and folder, and rank 0 alone the input; forked or not.
cat >show.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    char line[32] = "nothing";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (scanf("%31s", line) != 0)
        printf("%d: %s, %s, %s, %d\n", rank, argv[1], getenv("COLOUR"), line, access("show.c", R_OK));
    MPI_Finalize();
}
END
mpisim cc show.c -o show
printf '0: two words, blue, typed, 0\n1: two words, blue, nothing, 0\n' >expected
echo typed | COLOUR=blue mpisim run -n 2 ./show 'two words' | diff - expected
echo typed | COLOUR=blue mpisim run -n 2 sh -c './show "two words"; true' | diff - expected
# shellcheck disable=SC2016 # each rank's shell expands it
[ "$(mpisim run -n 2 sh -c 'echo "$MPISIM_RANK"; ./show x >/dev/null' </dev/null | xargs)" = '0 1' ]

#!/bin/bash
# MPI_Finalize waits for connected jobs, MPI_Abort ends them, and neither affects independent ones.
cat >family.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm link;
    MPI_Comm_get_parent(&link);
    int is_child = link != MPI_COMM_NULL;
    if (!is_child || strcmp(argv[1], "forever") == 0)
        MPI_Comm_spawn(argv[0], argv + 1, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link, NULL);
    (strcmp(argv[1], "free") == 0 ? MPI_Comm_free : MPI_Comm_disconnect)(&link);
    if (is_child && argc > 2)
        MPI_Abort(MPI_COMM_WORLD, 7);
    if (!is_child) {
        sleep(10);
        MPI_Barrier(MPI_COMM_WORLD);
        puts("parent is done");
    }
    MPI_Finalize();
    if (is_child)
        puts("child has left");
}
END
mpisim cc -o family family.c

# Prints the exit status and the program's output, on one line.
outcome() {
    local status=0
    mpisim run -n 1 ./family "$@" >output 2>report || status=$?
    echo "$status:$(paste -sd, output)"
}

[ "$(outcome free)" = "0:parent is done,child has left" ]
grep -q 'note\[still-connected\]' report
[ "$(outcome disconnect)" = "0:child has left,parent is done" ]
[ "$(outcome free abort)" = "1:" ]
[ "$(outcome disconnect abort)" = "1:parent is done" ]
[ "$(outcome forever | cut -c1)" = 2 ]
grep -q 'more than 64 generations' report

#!/usr/bin/env bash
# Where system calls are denied, as in a container, a correct program is still clean.
[ -z "${SANITIZED:-}" ] || exit 77 # the leak checker needs ptrace
cc -D_GNU_SOURCE -I"$ROOT" "$ROOT/tests/commands/data/deny.c" -o deny
cat >app.c <<'END'
#include <mpi.h>
#include <stdio.h>

static char large[1 << 22];

int main(int argc, char **argv)
{
    int rank, mine = 0, found = 0;
    MPI_Win win;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&mine, sizeof mine, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(&(int){7}, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    large[sizeof large - 1] = (char)mine;
    if (rank == 0)
        MPI_Send(large, sizeof large, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(large, sizeof large, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    while (argc > 1 && !found)
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    FILE *file = rank == 1 ? fopen("result", "w") : NULL;
    if (file)
        fprintf(file, "%d\n", large[sizeof large - 1]);
    return MPI_Finalize();
}
END
mpisim cc app.c -o app
for command in 'run ./app' 'run -- env ./app' 'explore ./app'; do
    rm -f result
    # shellcheck disable=SC2086 # the command has several words
    ./deny mpisim ${command/ / -n 2 }
    [ "$(cat result)" = 14 ]
done
./deny mpisim run -n 2 ./app polls 2>&1 | grep -F 'error[deadlock]'

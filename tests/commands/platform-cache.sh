#!/usr/bin/env bash
# SimGrid is loaded only for a question that is new, and what is kept changes no result.
set -o pipefail
export XDG_CACHE_HOME=$PWD/cache
cat >far.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, length, peer = atoi(argv[1]);
    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Get_processor_name(host, &length);
    if (rank == 0)
        MPI_Send(host, sizeof host, MPI_CHAR, peer, 0, MPI_COMM_WORLD);
    if (rank == peer) {
        MPI_Recv(host, sizeof host, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("from %s at %.9f\n", host, MPI_Wtime());
    }
    return MPI_Finalize();
}
END
mpisim cc far.c -o far
cp "$ROOT/models/platforms/torus.xml" torus.xml

# run PEER LOADS: prints the program's output, and checks how often SimGrid was loaded.
run() {
    LD_DEBUG=files mpisim run -n 8 --platform torus.xml ./far "$1" 2>loaded
    [ "$(grep -c 'calling init: .*libsimgrid' loaded)" = "$2" ]
}
run 1 1 >near
run 1 0 | diff - near
run 6 1 >distant
run 6 0 | diff - distant
run 1 0 | diff - near
[ "$(cat near)" != "$(cat distant)" ]
[ "$(stat -c %a cache/mpisim/platforms)" = 700 ]

kept=$(find cache/mpisim/platforms -type f -size +0)
printf X | dd of="$kept" conv=notrunc status=none
run 6 1 | diff - distant
truncate -s 100 "$kept"
run 6 1 | diff - distant

sed -i -E 's/ lat="[^"]*"/ lat="1s"/' torus.xml
run 1 1 | grep 'at 1\.'

# With no cache to write to, nothing is kept anywhere.
mkdir temporary
XDG_CACHE_HOME=/dev/null TMPDIR=$PWD/temporary run 1 1 | grep 'at 1\.'
rmdir temporary

#!/bin/bash
# mpiexec follows the launchers of MPICH and Open MPI in what test suites pass to them.
PATH=$(mpisim cc -showme:bindir):$PATH
cat >app.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int rank, *appnum, found, length;
    char host[MPI_MAX_LIBRARY_VERSION_STRING];
    if (argc > 1 && strcmp(argv[1], "version") == 0)
        return MPI_Get_library_version(host, &length) || puts(host) < 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &found);
    MPI_Get_processor_name(host, &length);
    while (argc > 1 && strcmp(argv[1], "endless") == 0)
        rank++, MPI_Barrier(MPI_COMM_WORLD);
    printf("%d/%s:%s/%s:%c:%d:%s:%s\n", rank, getenv("PMI_SIZE"), getenv("MPI_LOCALRANKID"),
           getenv("OMPI_COMM_WORLD_LOCAL_SIZE"), host[length - 1], *appnum,
           argc > 1 ? argv[1] : "", getenv("WORD") ? getenv("WORD") : "");
    return MPI_Finalize();
}
END
mpicc app.c -o app

# Usage: prints LINES ARGUMENT...
prints() {
    mpiexec "${@:2}" >output
    test "$(sort output | paste -sd ' ')" = "$1"
}

refuses() {
    local status=0
    mpiexec "${@:2}" 2>log || status=$?
    test $status = 2
    grep -F -- "$1" log
}

prints '0/2:0/2:0:0:: 1/2:1/2:0:0::' -ppn 2 ./app
prints '0/2:0/1:0:0::a 1/2:0/1:1:0::a' --np=2 --map-by ppr:1:node --bind-to=none -genv WORD=a ./app
prints '[0] 0/1:0/1:0:0::' -l -n1 ./app
prints '[1,0]<stdout>:0/1:0/1:0:0::' --tag-output ./app
prints '[1,0]<stdout>:0/1:0/1:0:0::' --output TAG:raw ./app
refuses "not 'file=log'" --output tag,file=log ./app

printf 'login.example.org max-slots=4 slots=1\r\nLocalhost:2\r\n' >hosts
prints '0/3:0/1:0:0:: 1/3:0/2:1:0:: 2/3:1/2:1:0::' --hostfile=hosts ./app
prints '0/3:0/2:0:0:: 1/3:0/1:1:0:: 2/3:1/2:0:0::' -n 3 -H a,b ./app
printf 'node-0\nnoed-1\n' >hosts
refuses "hosts:2: the platform has no host 'noed-1'" -f hosts ./app

# shellcheck disable=SC2016 # the rank's shell expands it
prints '0 1' -n 2 sh -c './app >/dev/null; echo $OMPI_COMM_WORLD_RANK'

several='0/3:0/2:0:0:x: 1/3:1/2:0:1:y:b 2/3:0/1:1:1:y:b'
prints "$several" --save=job.schedule app.c x : -n 2 -env WORD b ./app y
test "$(mpisim replay job.schedule | sort | paste -sd ' ')" = "$several"
printf '# two programs \\\n./app x\t:\n-np 2 \\\n -x WORD=b ./app y\n' >job
prints "$several" -configfile job
prints '0/1:0/1:0:0:::' -- ./app :
refuses "name a program on each side of ':'" ./app :
refuses "'two' is none" -n two ./app : ./app

status=0
mpiexec --timeout 0.3 -n 2 ./app endless || status=$?
test $status = 3

# CMake's probe of the library runs without a launcher.
./app version | grep '^mpisim [0-9]'

#!/usr/bin/env bash
# Every order of shared-pointer writes is explored and replays; no run sees another's files, and the
# files end as the reported run leaves them.
cat >log.c <<'PROGRAM'
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank;
    char text[16] = "";
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "new", MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY,
                  MPI_INFO_NULL, &file);
    MPI_File_close(&file);
    MPI_File_open(MPI_COMM_WORLD, "log", MPI_MODE_WRONLY | MPI_MODE_APPEND, MPI_INFO_NULL, &file);
    MPI_File_write_shared(file, &"abc"[rank], 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    if (rank == 0) {
        MPI_File_delete("old", MPI_INFO_NULL);
        assert(fgets(text, sizeof text, fopen("log", "r")) && strlen(text) == 4);
        assert(strcmp(text, argv[1]) != 0);
    }
    MPI_Finalize();
}
PROGRAM

reset_files() {
    printf '>' >log
    touch old
    rm -f new
}

expect_files() {
    [ "$(cat log)" = "$1" ]
    [ -e new ]
    [ ! -e old ]
}

reset_files
mpisim explore -n 3 --json report.json log.c never
grep -q '"runs": 6' report.json
expect_files '>abc'

reset_files
status=0
mpisim explore -n 3 --keep-going log.c '>bca' || status=$?
[ "$status" = 1 ]
expect_files '>bca'

reset_files
status=0
mpisim replay log.schedule || status=$?
[ "$status" = 1 ]
expect_files '>bca'

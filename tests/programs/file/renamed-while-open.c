// ranks: 2
// expect: clean
// A log is rotated: the new file has the old one's path, but shares no byte with it.
#include <assert.h>
#include <mpi.h>
#include <stdio.h>

static MPI_File open_log(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "log", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    return file;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File old = open_log();
    if (rank == 0) {
        MPI_File_write_at(old, 0, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
        assert(rename("log", "log.old") == 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File new = open_log();
    if (rank == 1)
        MPI_File_write_at(new, 0, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&new);
    MPI_File_close(&old);
    return MPI_Finalize();
}

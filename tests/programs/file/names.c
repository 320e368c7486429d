// ranks: 2
// mode: run
// expect: clean
// A name may begin with a file system, and writes to a device do not conflict.
#include <assert.h>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_WORLD, "/dev/null", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    assert(MPI_File_write(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    MPI_File_close(&file);

    MPI_File_open(MPI_COMM_WORLD, "ufs:data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    assert(access("data", F_OK) == 0);
    MPI_File_close(&file);
    assert(rank != 0 || MPI_File_delete("ufs:data", MPI_INFO_NULL) == MPI_SUCCESS);
    MPI_Finalize();
}

// ranks: 2
// expect: file-access-conflict
// The ranks never hold the file at the same time in this run, but nothing guarantees that.
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    sleep(rank);
    MPI_File_open(MPI_COMM_SELF, rank == 0 ? "data" : "./data", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                  MPI_INFO_NULL, &file);
    MPI_File_write(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *name = rank == 0 ? "data.0" : "data.1";
    MPI_Comm comm = MPI_COMM_WORLD; // wrong
    MPI_Comm comm = MPI_COMM_SELF; // right
    MPI_File file;
    if (MPI_File_open(comm, name, mode, MPI_INFO_NULL, &file) == MPI_SUCCESS) // here
        MPI_File_close(&file);
    MPI_Finalize();
}

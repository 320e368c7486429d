// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    int mode = MPI_MODE_WRONLY; // wrong
    int mode = MPI_MODE_WRONLY | MPI_MODE_CREATE; // right
    if (MPI_File_open(MPI_COMM_WORLD, "new", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS) // here
        MPI_File_close(&file);
    MPI_Finalize();
}

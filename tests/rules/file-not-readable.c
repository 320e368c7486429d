// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    int value, mode = MPI_MODE_CREATE;
    mode |= MPI_MODE_WRONLY; // wrong
    mode |= MPI_MODE_RDWR; // right
    MPI_File_open(MPI_COMM_WORLD, "data", mode, MPI_INFO_NULL, &file);
    MPI_File_read(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

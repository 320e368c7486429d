// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL;
    MPI_File_open(MPI_COMM_WORLD, "log", mode, MPI_INFO_NULL, &file);
    MPI_File_write(file, "text", 4, MPI_CHAR, MPI_STATUS_IGNORE); // wrong
    MPI_File_write_shared(file, "text", 4, MPI_CHAR, MPI_STATUS_IGNORE); // right
    MPI_File_close(&file);
    MPI_Finalize();
}

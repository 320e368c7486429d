// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    int value = 1;
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    MPI_File_write(file, &value, sizeof value, MPI_BYTE, MPI_STATUS_IGNORE); // wrong
    MPI_File_write(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE); // right
    MPI_File_close(&file);
    MPI_Finalize();
}

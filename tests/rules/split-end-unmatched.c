// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_all(file, "text", 4, MPI_CHAR, MPI_STATUS_IGNORE); // wrong
    MPI_File_write_all_begin(file, "text", 4, MPI_CHAR); // right
    MPI_File_write_all_end(file, "text", MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

// ranks: 1
#include <mpi.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    fclose(fopen("data", "w"));
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file); // wrong
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDWR, MPI_INFO_NULL, &file); // right
    MPI_File_write(file, "text", 4, MPI_CHAR, MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

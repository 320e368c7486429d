// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_Offset offset = rank; // wrong
    MPI_Offset offset = rank * sizeof rank; // right
    MPI_File_write_at(file, offset, &rank, 1, MPI_INT, MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

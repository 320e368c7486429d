// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 400L * rank, MPI_INT, MPI_INT, "native", MPI_INFO_NULL); // wrong
    MPI_File_set_view(file, 400, MPI_INT, MPI_INT, "native", MPI_INFO_NULL); // right
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

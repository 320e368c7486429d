// ranks: 1
// expect: file-access-conflict
#include <mpi.h>

int main(int argc, char **argv)
{
    int out = 1, in;
    MPI_File file;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_iwrite_at(file, 0, &out, 1, MPI_INT, &request);
    MPI_File_read_at(file, 0, &in, 1, MPI_INT, MPI_STATUS_IGNORE); // here
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Finalize();
}

// ranks: 1
#include <mpi.h>

static int extent_of(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    *extent = 0; // wrong
    *extent = 4; // right
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Register_datarep("plain", 0, 0, extent_of, 0);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "plain", MPI_INFO_NULL); // here
    MPI_File_close(&file);
    MPI_Finalize();
}

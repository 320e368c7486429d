// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    int places[] = {3, 0}; // wrong
    int places[] = {0, 3}; // right
    MPI_Datatype mine;
    MPI_Type_create_indexed_block(2, 1, places, MPI_INT, &mine);
    MPI_Type_commit(&mine);
    MPI_File_set_view(file, 0, MPI_INT, mine, "native", MPI_INFO_NULL); // here
    MPI_Type_free(&mine);
    MPI_File_close(&file);
    MPI_Finalize();
}

// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "host", "n0");
    MPI_Info_delete(info, "Host"); // wrong
    MPI_Info_delete(info, "host"); // right
    MPI_Info_free(&info);
    MPI_Finalize();
}

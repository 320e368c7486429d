// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Group all;
    MPI_Comm comm;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_create(MPI_COMM_SELF, all, &comm); // wrong
    MPI_Comm_create(MPI_COMM_WORLD, all, &comm); // right
    MPI_Comm_free(&comm);
    MPI_Group_free(&all);
    MPI_Finalize();
}

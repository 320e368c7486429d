// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Info info;
    MPI_Init(&argc, &argv);
    MPI_Info_create(&info); // here
    MPI_Finalize();
    MPI_Info_free(&info); // right
}

// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    static char first[1000], second[1000];
    MPI_Buffer_attach(first, sizeof first);
    MPI_Buffer_attach(second, sizeof second); // wrong
    MPI_Comm_attach_buffer(MPI_COMM_WORLD, second, sizeof second); // right
    MPI_Finalize();
}

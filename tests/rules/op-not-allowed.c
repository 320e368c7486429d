// ranks: 2
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int mine = 1, last;
    MPI_Allreduce(&mine, &last, 1, MPI_INT, MPI_REPLACE, MPI_COMM_WORLD); // wrong
    MPI_Allreduce(&mine, &last, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); // right
    MPI_Finalize();
}

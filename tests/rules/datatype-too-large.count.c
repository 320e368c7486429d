// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double value = 0;
    MPI_Count count = 1L << 61; // wrong
    MPI_Count count = 1; // right
    MPI_Send_c(&value, count, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD); // here
    MPI_Finalize();
}

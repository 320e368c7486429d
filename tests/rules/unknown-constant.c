// ranks: 1
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, 3, &provided); // wrong
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided); // right
    MPI_Finalize();
}

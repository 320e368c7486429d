// ranks: 2
// allocator: libc
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv)
{
    int marks[4];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
#pragma omp parallel private(marks)
    {
        memset(marks, 0xfe, sizeof marks); // right
#pragma omp master
        MPI_Bcast(marks, 4, MPI_INT, 0, MPI_COMM_WORLD); // here
    }
    MPI_Finalize();
}

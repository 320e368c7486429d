/* Prints which thread got each chunk of a dynamic loop, in the order of a critical section. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 12; i++) {
#pragma omp critical
        printf("%d:%d ", omp_get_thread_num(), i);
    }
    printf("\n");
    return MPI_Finalize();
}

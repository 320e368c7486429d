// ranks: 1
#include <mpi.h>
#include <omp.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int slots[2], sums[2];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
#pragma omp parallel num_threads(2)
    {
        slots[omp_get_thread_num()] = 1; // here
#pragma omp barrier // right
#pragma omp master
        {
            sleep(1);
            MPI_Allreduce(slots, sums, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        }
    }
    MPI_Finalize();
}

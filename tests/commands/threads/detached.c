// A task depends on a detached one, whose event its creator fulfils later.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int sum = 0, seen = 0;
    omp_event_handle_t event;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
#pragma omp parallel
#pragma omp single
    {
#pragma omp task detach(event) depend(out : sum)
        {
        }
#pragma omp task depend(in : sum)
        seen = sum;
        MPI_Allreduce(&(int){1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        omp_fulfill_event(event);
    }
    assert(seen > 0);
    MPI_Finalize();
}

// ranks: 2
// expect: clean
// Each construct orders MPI calls under MPI_THREAD_SERIALIZED, and the buffer that they share.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

static int calls;

static void call(void)
{
    calls++;
    MPI_Allreduce(MPI_IN_PLACE, &calls, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    omp_lock_t lock;
    omp_init_lock(&lock);
    long sum = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp critical
        call();
#pragma omp barrier
        omp_set_lock(&lock);
        call();
        omp_unset_lock(&lock);
#pragma omp barrier
#pragma omp for ordered schedule(dynamic)
        for (int i = 0; i < 4; i++) {
#pragma omp ordered
            call();
        }
#pragma omp sections
        {
#pragma omp section
            call();
        }
        int copied;
#pragma omp single copyprivate(copied)
        {
            call();
            copied = calls;
        }
        assert(copied == 12);
#pragma omp for schedule(dynamic) reduction(+ : sum)
        for (int i = 0; i < 1000; i++)
            sum += i;
#pragma omp single
        {
            for (int i = 0; i < 4; i++) {
#pragma omp task depend(inout : calls)
                call();
            }
#pragma omp taskwait
            call();
#pragma omp taskloop num_tasks(3)
            for (int i = 0; i < 3; i++) {
#pragma omp critical(named)
                call();
            }
#pragma omp task
            call();
        }
#pragma omp master
        call();
    }
    assert(calls == 22 && sum == 499500);
    omp_destroy_lock(&lock);
    MPI_Finalize();
}

// ranks: 2
// expect: clean
// The runtime hands buffers between threads: in a tree of tasks, as a task's copy of an array,
// along a doacross loop, and in the reduction of a large team.
#include <assert.h>
#include <mpi.h>
#include <omp.h>

enum { LENGTH = 5 };

static void pass_round(int *values, int count, int tag)
{
    MPI_Sendrecv_replace(values, count, MPI_INT, 0, tag, 0, tag, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int count_leaves(int node)
{
    int left, right;
    if (node >= 8) {
        pass_round(&node, 1, node);
        return 1;
    }
#pragma omp task shared(left)
    left = count_leaves(2 * node);
#pragma omp task shared(right)
    right = count_leaves(2 * node + 1);
#pragma omp taskwait
    return left + right;
}

int main(int argc, char **argv)
{
    int total = 0, chain[LENGTH] = {1};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
#pragma omp parallel num_threads(4)
#pragma omp single
    {
        int values[LENGTH] = {count_leaves(1)}, received[LENGTH];
#pragma omp task firstprivate(values)
        MPI_Send(values, LENGTH, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Recv(received, LENGTH, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    }

#pragma omp parallel for ordered(1) schedule(static, 1)
    for (int i = 1; i < LENGTH; i++) {
#pragma omp ordered depend(sink : i - 1)
        MPI_Allreduce(&chain[i - 1], &chain[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#pragma omp ordered depend(source)
    }

    for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(6) reduction(+ : total)
        {
            total = 1;
            pass_round(&total, 1, omp_get_thread_num());
        }
    }
    assert(total == 18 && chain[LENGTH - 1] == 16);
    MPI_Finalize();
}

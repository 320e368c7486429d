// ranks: 2
// expect: clean
// A user-level thread calls MPI on a stack of 16 KiB, with a guard below it.
#include <mpi.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 1 << 16, STACK_BYTES = 1 << 14 };

static void exchange(void)
{
    int rank, value = 0;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Ibcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    ucontext_t scheduler, fibre;
    MPI_Init(&argc, &argv);
    char *block =
        mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(block + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE);
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = block + GUARD_BYTES, .ss_size = STACK_BYTES};
    fibre.uc_link = &scheduler;
    makecontext(&fibre, exchange, 0);
    swapcontext(&scheduler, &fibre);
    MPI_Finalize();
}

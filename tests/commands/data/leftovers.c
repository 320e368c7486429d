/* leftovers KIND: rank 0 takes its messages in any order, and leaves marks that no later run may
 * find. It fails if it finds one, or if "fails" is the kind and the order is 5, 4, 3, 2, 1. */
#include <fcntl.h>
#include <fenv.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PLACES = 97 };

static volatile char zeroed[PLACES][PAGE];
static volatile char initialised[PLACES][PAGE] = {{0, 1}};
static _Thread_local volatile int local;

static void require(int condition)
{
    if (!condition)
        MPI_Abort(MPI_COMM_WORLD, 7);
}

/* Most orders touch pages that no earlier run has, and the heap grows past its first end. */
static void mark_memory(int order)
{
    for (int i = 0; i < PLACES; i++)
        require(!zeroed[i][0] && !initialised[i][0]);
    require(initialised[0][1] == 1 && local++ == 0);
    zeroed[order % PLACES][0] = initialised[order % PLACES][0] = 1;
    for (int i = 0; i < order % 7; i++) {
        volatile char *block = calloc(16, PAGE);
        require(block && !block[PAGE]);
        block[PAGE] = 1;
    }
}

static void mark_what_is_put_back(void)
{
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    require(!sigismember(&before, SIGUSR2) && fegetround() == FE_TONEAREST);
    fesetround(FE_UPWARD);
    require(signal(SIGQUIT, exit) != exit);
}

static void mark_system(const char *kind)
{
    if (strcmp(kind, "handler") == 0)
        require(signal(SIGUSR1, SIG_IGN) == SIG_DFL);
    if (strcmp(kind, "descriptor") == 0)
        require(fcntl(40, F_GETFD) < 0 && dup2(open("/dev/null", O_RDONLY), 40) == 40);
    if (strcmp(kind, "mapping") == 0)
        require(mmap((void *)0x200000000000, PAGE, PROT_READ,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != MAP_FAILED);
}

int main(int argc, char **argv)
{
    int rank, size, order = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1, sender; rank == 0 && i < size; i++) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        order = order * 10 + sender;
    }
    if (rank == 0) {
        mark_memory(order);
        mark_what_is_put_back();
        /* Only in orders that come late, when the process has served many runs. */
        if (order / 10000 > 3 && order % 10 < 3)
            mark_system(argv[1]);
        printf("last %d", order % 10);
        require(strcmp(argv[1], "fails") != 0 || order != 54321);
    }
    MPI_Finalize();
    return 0;
}

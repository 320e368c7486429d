// Long loops in vain that end by themselves, or by a store that no MPI call announces.
#include <mpi.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONG = 3000 };

static MPI_Win win;
static volatile sig_atomic_t has_rung;

static void ring(int signal)
{
    has_rung = signal;
}

static int fetch(int target)
{
    int seen;
    MPI_Fetch_and_op(NULL, &seen, MPI_INT, target, 0, MPI_NO_OP, win);
    MPI_Win_flush(target, win);
    return seen;
}

static void wait_alone(void)
{
    static int tries;
    while (tries++ < LONG)
        fetch(1);
    for (double end = MPI_Wtime() + 0.01; MPI_Wtime() < end;)
        fetch(1);

    signal(SIGALRM, ring);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300000}, NULL);
    while (!has_rung)
        fetch(1);

    if (fork() == 0)
        execlp("sleep", "sleep", "0.3", NULL);
    while (waitpid(-1, NULL, WNOHANG) == 0)
        fetch(1);
}

int main(int argc, char **argv)
{
    int rank;
    volatile int *own;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &own, &win);
    MPI_Win_lock_all(0, win);
    if (rank == 0)
        wait_alone();
    MPI_Win_unlock_all(win);
    MPI_Barrier(MPI_COMM_WORLD);

    // They take turns to sleep, to store to their own flag, and to spin on the other's.
    for (int turn = 1, seen = 0; turn <= 4; turn++) {
        if (turn % 2 == rank) {
            sleep(5);
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
            *own = turn;
            MPI_Win_unlock(rank, win);
        }
        while (turn % 2 != rank && seen != turn) {
            MPI_Win_lock(MPI_LOCK_SHARED, !rank, 0, win);
            MPI_Get(&seen, 1, MPI_INT, !rank, 0, 1, MPI_INT, win);
            MPI_Win_unlock(!rank, win);
        }
    }
    MPI_Win_free(&win);
    MPI_Finalize();
}

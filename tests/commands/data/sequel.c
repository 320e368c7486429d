/* After exchanges that can take the direct path, a rank does what rules that path out: the first
 * starts a thread, which reads the clock, and the second closes all spare descriptors. */
#include <assert.h>
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { ROUNDS = 200, DESCRIPTORS = 256 };

static void exchange(int peer)
{
    for (int round = 0, ball = 0; round < ROUNDS; round++)
        MPI_Sendrecv_replace(&ball, 1, MPI_INT, peer, 0, peer, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
}

static void *tell_time(void *unused)
{
    printf("the thread starts at %.9f\n", MPI_Wtime());
    return unused;
}

int main(int argc, char **argv)
{
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    exchange(1 - rank);
    if (rank == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, tell_time, NULL);
        pthread_join(thread, NULL);
        exchange(1);
    } else {
        for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTORS; descriptor++)
            close(descriptor);
        errno = 0;
        exchange(0);
        assert(errno == 0);
    }
    return MPI_Finalize();
}

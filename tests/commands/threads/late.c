/* Two threads take a lock in every round. In one late round their order matters, unless the program
 * has an argument. */
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

enum { ROUNDS = 60, RACY_ROUND = 47 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int latest;

static void *sign(void *who)
{
    usleep(1000 * *(int *)who);
    pthread_mutex_lock(&lock);
    latest = *(int *)who;
    pthread_mutex_unlock(&lock);
    return NULL;
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    for (int round = 0, first = 0, second = 1; round < ROUNDS; round++) {
        pthread_t helper;
        pthread_create(&helper, NULL, sign, &second);
        sign(&first);
        pthread_join(helper, NULL);
        if (argc == 1 && round == RACY_ROUND && latest != second)
            MPI_Abort(MPI_COMM_WORLD, 1);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}

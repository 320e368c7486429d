// ranks: 2
// expect: clean
// A handler posts the semaphore that a thread waits for, while the only other waits to join it.
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sem_t rung;

static void ring(int signal)
{
    sem_post(&rung);
}

static void *await_ring(void *unused)
{
    while (sem_wait(&rung) != 0)
        continue;
    return NULL;
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    sem_init(&rung, 0, 0);
    signal(SIGALRM, ring);
    for (int round = 0; round < 8; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, await_ring, NULL);
        if (round & 1)
            sleep(1);
        if (round & 2)
            alarm(60);
        else
            pthread_kill(thread, SIGALRM);
        pthread_join(thread, NULL);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}

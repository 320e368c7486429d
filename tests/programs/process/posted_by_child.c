// ranks: 1
// expect: clean
// A rank waits for a semaphore that its child posts, and then its handler of SIGCHLD.
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t child_has_ended;

static void note_end(int signal)
{
    sem_post(&child_has_ended);
}

static void await_child(sem_t *awaited, sem_t *posted)
{
    if (fork() == 0) {
        usleep(300000);
        if (posted)
            sem_post(posted);
        _exit(0);
    }
    while (sem_wait(awaited) != 0)
        continue;
    wait(NULL);
}

static void *await_signal(void *unused)
{
    await_child(&child_has_ended, NULL);
    return NULL;
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    sem_t *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sem_init(shared, 1, 0);
    await_child(shared, shared);

    sem_init(&child_has_ended, 0, 0);
    signal(SIGCHLD, note_end);
    await_signal(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, await_signal, NULL);
    pthread_join(thread, NULL);
    MPI_Finalize();
}

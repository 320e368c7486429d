// ranks: 2
// expect: clean
// Timers end waits for a semaphore on time, first with one thread and then beside one that sleeps.
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static sem_t rung;

static void post(int signal)
{
    sem_post(&rung);
}

static void do_nothing(int signal)
{
}

static void handle(int signal, void (*handler)(int), int flags)
{
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void expect_wait(int error, double seconds)
{
    double start = MPI_Wtime();
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += 100;
    int result = error == ETIMEDOUT ? sem_timedwait(&rung, &until) : sem_wait(&rung);
    assert(error == (result == 0 ? 0 : errno));
    assert(fabs(MPI_Wtime() - start - seconds) < 0.1);
}

static void try_waits(void)
{
    handle(SIGALRM, post, SA_RESTART);
    alarm(20);
    expect_wait(0, 20);

    handle(SIGALRM, do_nothing, 0);
    alarm(30);
    expect_wait(EINTR, 30);

    alarm(500);
    expect_wait(ETIMEDOUT, 100);
    alarm(0);
}

static void *doze(void *unused)
{
    for (;;)
        sleep(1000);
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    sem_init(&rung, 0, 0);

    handle(SIGPROF, do_nothing, 0);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 100000}, {0, 100000}}, NULL);
    assert(sleep(100) == 0);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    try_waits();
    pthread_create(&(pthread_t){0}, NULL, doze, NULL);
    try_waits();
    MPI_Finalize();
}

// ranks: 2
// expect: clean
// A timer's function sends what the main thread waits for in MPI, once in each period.
#include <assert.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum { PERIODS = 3, SECONDS = 50 };
static sem_t has_sent;

static void send_tick(union sigval tag)
{
    MPI_Send(NULL, 0, MPI_INT, 0, tag.sival_int, MPI_COMM_SELF);
    sem_post(&has_sent);
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    sem_init(&has_sent, 0, 0);
    timer_t timer;
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD, .sigev_notify_function = send_tick, .sigev_value = {7}};
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{SECONDS}, {SECONDS}}, NULL);
    for (int period = 1; period <= PERIODS; period++) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 7, MPI_COMM_SELF, MPI_STATUS_IGNORE);
        sem_wait(&has_sent);
        assert(fabs(MPI_Wtime() - period * SECONDS) < 1);
    }
    timer_delete(timer);
    MPI_Finalize();
    pthread_exit(NULL);
}

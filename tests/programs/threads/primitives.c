// ranks: 2
// options: --seed 1
// expect: clean
// Each kind of synchronisation orders two MPI calls under MPI_THREAD_SERIALIZED, and waits take
// virtual time.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spin_lock;
static pthread_barrier_t barrier;
static sem_t semaphore;
static atomic_int atomic_flag_value;
static volatile int volatile_flag;
static int calls, is_signalled;

static void call(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    calls++;
}

static void take_each_lock(void)
{
    pthread_barrier_wait(&barrier);
    pthread_mutex_lock(&mutex);
    call();
    pthread_mutex_unlock(&mutex);
    pthread_barrier_wait(&barrier);
    pthread_rwlock_wrlock(&rwlock);
    call();
    pthread_rwlock_unlock(&rwlock);
    pthread_barrier_wait(&barrier);
    pthread_spin_lock(&spin_lock);
    call();
    pthread_spin_unlock(&spin_lock);
    pthread_barrier_wait(&barrier);
}

static void *partner(void *unused)
{
    take_each_lock();
    call();
    sem_post(&semaphore);
    while (!atomic_flag_value)
        continue;
    call();
    volatile_flag = 1;
    pthread_mutex_lock(&mutex);
    while (!is_signalled)
        pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
    call();
    return &calls;
}

static void *wait_for_ever(void *unused)
{
    sem_wait(&semaphore);
    return NULL;
}

static int call_in_c11(void *unused)
{
    call();
    return 7;
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    pthread_spin_init(&spin_lock, PTHREAD_PROCESS_PRIVATE);
    pthread_barrier_init(&barrier, NULL, 2);
    sem_init(&semaphore, 0, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, partner, NULL);
    take_each_lock();
    sem_wait(&semaphore);
    call();
    atomic_flag_value = 1;
    while (!volatile_flag)
        sched_yield();
    call();
    pthread_mutex_lock(&mutex);
    is_signalled = 1;
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    void *result;
    pthread_join(thread, &result);
    assert(result == &calls && calls == 11);

    pthread_create(&thread, NULL, wait_for_ever, NULL);
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += 3600;
    double before = MPI_Wtime();
    assert(pthread_timedjoin_np(thread, NULL, &until) == ETIMEDOUT);
    assert(MPI_Wtime() - before > 3599 && MPI_Wtime() - before < 3601);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    assert(result == PTHREAD_CANCELED);

    thrd_t c11;
    int status;
    thrd_create(&c11, call_in_c11, NULL);
    thrd_join(c11, &status);
    assert(status == 7);
    MPI_Finalize();
}

// ranks: 1
// expect: clean
// Threads send memory that the system has handed from one to the other, or whose use it has
// ordered.
#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

enum { THREADS = 3, PAGE_BYTES = 4096 };
static int shared, wakeup;

static void pass_round(int *value, int tag)
{
    MPI_Sendrecv_replace(value, 1, MPI_INT, 0, tag, 0, tag, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

static void *use_argument(void *tag)
{
    pass_round(tag, *(int *)tag);
    return tag;
}

static void *use_mapping(void *tag)
{
    usleep(1000 * (1 + *(int *)tag));
    int *page = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
    pass_round(page, *(int *)tag);
    munmap(page, PAGE_BYTES);
    return tag;
}

static void *use_stack(void *tag)
{
    int value = 1;
    pass_round(&value, *(int *)tag);
    return NULL;
}

static void *use_shared(void *unused)
{
    pass_round(&shared, 0);
    eventfd_write(wakeup, 1);
    return NULL;
}

static void run_team(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int tags[THREADS];
    for (int i = 0; i < THREADS; i++) {
        tags[i] = i;
        pthread_create(&threads[i], NULL, work, &tags[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    static int tags[] = {0, 1};
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    run_team(use_argument);
    run_team(use_mapping);

    wakeup = eventfd(0, 0);
    pthread_create(&thread, NULL, use_shared, NULL);
    poll(&(struct pollfd){wakeup, POLLIN}, 1, 10000);
    eventfd_read(wakeup, &(eventfd_t){0});
    pass_round(&shared, 0);
    pthread_join(thread, NULL);

    /* The second gets the stack of the first. */
    for (int i = 0; i < 2; i++) {
        pthread_create(&thread, NULL, use_stack, &tags[i]);
        pthread_detach(thread);
        sleep(1);
        pass_round(&shared, 2);
    }
    sleep(1);
    sleep(1);
    MPI_Finalize();
}

/* A thread with the smallest stack there is calls MPI. */
#include <assert.h>
#include <limits.h>
#include <mpi.h>
#include <pthread.h>

static void *meet(void *unused)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_attr_t attributes;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    assert(pthread_create(&thread, &attributes, meet, NULL) == 0);
    pthread_join(thread, NULL);
    MPI_Finalize();
}

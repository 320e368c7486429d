// ranks: 1
#include <mpi.h>
#include <pthread.h>

static void *work(void *unused)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize(); // wrong
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
    MPI_Finalize(); // right
}

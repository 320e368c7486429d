// ranks: 1
#include <mpi.h>
#include <pthread.h>

enum { READY,
       STOP };

static void *listen(void *unused)
{
    MPI_Sendrecv_replace(NULL, 0, MPI_INT, 0, READY, 0, STOP, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    pthread_t thread;
    pthread_create(&thread, NULL, listen, NULL);
    MPI_Recv(NULL, 0, MPI_INT, 0, READY, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, 0, STOP, MPI_COMM_WORLD); // right
    pthread_join(thread, NULL); // right
    MPI_Finalize(); // here
}

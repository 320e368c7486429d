// ranks: 1
#include <mpi.h>
#include <pthread.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    MPI_Barrier(MPI_COMM_WORLD); // here
    pthread_mutex_lock(&lock); // wrong
    pthread_mutex_unlock(&lock); // right
    MPI_Finalize();
}

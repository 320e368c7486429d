// ranks: 1
#include <mpi.h>
#include <pthread.h>

static MPI_Request request;

static void *post(void *unused)
{
    int values[2000] = {1}; // wrong
    static int values[2000] = {1}; // right
    MPI_Isend(values, 4, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // here
    return NULL;
}

int main(int argc, char **argv)
{
    int received[4];
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &(int){0});
    pthread_create(&thread, NULL, post, NULL);
    pthread_join(thread, NULL);
    MPI_Recv(received, 4, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // here
    MPI_Finalize();
}

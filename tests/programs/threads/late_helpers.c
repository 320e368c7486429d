// ranks: 3
// expect: clean
// Every thread that MPI knows of is blocked, or polls, while another has yet to act.
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

static int rank, size, released;

static void *send_late(void *unused)
{
    usleep(30000);
    MPI_Ssend(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    return NULL;
}

static void *complete_late(void *request)
{
    usleep(30000);
    MPI_Grequest_complete(request);
    return NULL;
}

static int query(void *state, MPI_Status *status)
{
    status->MPI_TAG = 42;
    return MPI_SUCCESS;
}

static int release(void *state)
{
    released++;
    return MPI_SUCCESS;
}

static int cancel(void *state, int complete)
{
    return MPI_SUCCESS;
}

static void await_neighbour(int polls)
{
    pthread_t helper;
    pthread_create(&helper, NULL, send_late, NULL);
    for (int found = !polls; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    int left;
    MPI_Recv(&left, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert((left + 1) % size == rank);
    pthread_join(helper, NULL);
}

static void await_generalized(int frees_first)
{
    MPI_Request request;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Request copy = request;
    MPI_Status status = {.MPI_TAG = 42 * frees_first};
    released = 0;
    if (frees_first)
        MPI_Request_free(&request);
    assert(released == 0);
    pthread_t helper;
    pthread_create(&helper, NULL, complete_late, copy);
    if (!frees_first)
        MPI_Wait(&request, &status);
    pthread_join(helper, NULL);
    assert(released == 1 && status.MPI_TAG == 42);
}

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int variant = 0; variant < 2; variant++) {
        await_neighbour(variant);
        await_generalized(variant);
    }
    MPI_Finalize();
}

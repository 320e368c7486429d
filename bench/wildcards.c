/* Nothing but wildcard traffic: rank 0 takes one int at a time from the others.
 * Usage: wildcards recv|waitany|waitall|iprobe MESSAGES_PER_SENDER */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Senders wait for rank 0 after each batch, so that its queue stays short. */
enum { BATCH = 32 };

static void post(int *values, MPI_Request *requests)
{
    for (int i = 0; i < BATCH; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[i]);
}

static void take_by_recv(int *values)
{
    for (int i = 0; i < BATCH; i++)
        MPI_Recv(&values[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void take_by_waitany(int *values)
{
    MPI_Request requests[BATCH];
    post(values, requests);
    for (int i = 0, index; i < BATCH; i++)
        MPI_Waitany(BATCH, requests, &index, MPI_STATUS_IGNORE);
}

static void take_by_waitall(int *values)
{
    MPI_Request requests[BATCH];
    MPI_Status statuses[BATCH];
    post(values, requests);
    MPI_Waitall(BATCH, requests, statuses);
}

static void take_by_iprobe(int *values)
{
    for (int i = 0; i < BATCH; i++) {
        MPI_Status status;
        for (int flag = 0; !flag;)
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, &status);
        MPI_Recv(&values[i], 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &status);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    void (*take)(int *) = strcmp(argv[1], "waitany") == 0   ? take_by_waitany
                          : strcmp(argv[1], "waitall") == 0 ? take_by_waitall
                          : strcmp(argv[1], "iprobe") == 0  ? take_by_iprobe
                                                            : take_by_recv;
    int rank, size, values[BATCH];
    long sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (long batch = strtol(argv[2], NULL, 10) / BATCH; batch > 0; batch--) {
        for (int i = 0; rank > 0 && i < BATCH; i++)
            MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int sender = 1; rank == 0 && sender < size; sender++) {
            take(values);
            for (int i = 0; i < BATCH; i++)
                sum += values[i];
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("checksum %ld\n", sum);
    MPI_Finalize();
}

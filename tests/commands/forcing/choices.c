/* Rank 0 prints what each kind of choice gave it. With an argument, two ranks send head to head,
 * or one leaves a broadcast early for a receive that its root waits for. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { SENDERS = 2, KINDS = 7 };

static void post(int tag, int *values, MPI_Request *requests)
{
    for (int i = 0; i < SENDERS; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i + 1, tag, MPI_COMM_WORLD, &requests[i]);
}

static void receive(void)
{
    int values[SENDERS], indices[SENDERS], index, count, flag;
    MPI_Request requests[SENDERS];
    MPI_Status status;
    for (int i = 0; i < SENDERS; i++) {
        MPI_Recv(values, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        printf("receive %d\n", status.MPI_SOURCE);
    }
    for (int left = SENDERS; left > 0; left -= flag) {
        MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &flag, &status);
        printf("probe %d\n", flag ? status.MPI_SOURCE : -1);
        if (flag)
            MPI_Recv(values, 1, MPI_INT, status.MPI_SOURCE, 1, MPI_COMM_WORLD, &status);
    }
    post(2, values, requests);
    MPI_Waitany(SENDERS, requests, &index, &status);
    printf("any %d\n", index);
    for (flag = 0; !flag; printf("all %d\n", flag))
        MPI_Testall(SENDERS, requests, &flag, MPI_STATUSES_IGNORE);
    post(3, values, requests);
    for (int left = SENDERS; left > 0; left -= count) {
        MPI_Testsome(SENDERS, requests, &count, indices, MPI_STATUSES_IGNORE);
        printf("some %d %d\n", count, count ? indices[0] : -1);
    }
    post(4, values, requests);
    for (int left = SENDERS; left > 0; left -= flag) {
        MPI_Testany(SENDERS, requests, &index, &flag, &status);
        printf("test any %d\n", index);
    }
    post(5, values, requests);
    for (int i = 0; i < SENDERS; i++) {
        MPI_Cancel(&requests[i]);
        MPI_Wait(&requests[i], &status);
        MPI_Test_cancelled(&status, &flag);
        printf("cancel %d\n", flag);
        if (flag)
            MPI_Recv(values, 1, MPI_INT, i + 1, 5, MPI_COMM_WORLD, &status);
    }
    MPI_Recv_init(values, 1, MPI_INT, MPI_ANY_SOURCE, 6, MPI_COMM_WORLD, requests);
    for (int i = 0; i < SENDERS; i++) {
        MPI_Start(requests);
        MPI_Wait(requests, &status);
    }
    MPI_Request_free(requests);
}

static void send(int rank)
{
    MPI_Request requests[KINDS];
    for (int tag = 0; tag < KINDS; tag++)
        MPI_Isend(&rank, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag]);
    MPI_Waitall(KINDS, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, value = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc == 1 && rank == 0) {
        receive();
    } else if (argc == 1) {
        send(rank);
    } else if (strcmp(argv[1], "sends") == 0) {
        MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Recv(&value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        if (rank == 1)
            MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (rank == 0)
            MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}

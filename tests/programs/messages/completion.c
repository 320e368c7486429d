// ranks: 2
// mode: run
// expect: clean
// Every wait and test call, null and inactive requests, cancel, and requests freed while active.
#include <assert.h>
#include <mpi.h>

enum { COUNT = 40, WAYS = 6 };

/* Completes some of the requests, and returns how many. */
static int complete(int way, MPI_Request *requests)
{
    int indices[COUNT], count = 0, flag = 1;
    switch (way) {
    case 0:
        MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
        return COUNT;
    case 1:
        MPI_Testall(COUNT, requests, &flag, MPI_STATUSES_IGNORE);
        return flag ? COUNT : 0;
    case 2:
        MPI_Waitany(COUNT, requests, indices, MPI_STATUS_IGNORE);
        return 1;
    case 3:
        MPI_Testany(COUNT, requests, indices, &flag, MPI_STATUS_IGNORE);
        return flag;
    case 4:
        MPI_Waitsome(COUNT, requests, &count, indices, MPI_STATUSES_IGNORE);
        assert(count > 0);
        return count;
    default:
        MPI_Testsome(COUNT, requests, &count, indices, MPI_STATUSES_IGNORE);
        return count;
    }
}

static void exchange(int way, int other)
{
    int values[COUNT];
    MPI_Request requests[COUNT];
    for (int i = 0; i < COUNT; i += 2) {
        values[i] = i + way;
        MPI_Issend(&values[i], 1, MPI_INT, other, i, MPI_COMM_WORLD, &requests[i]);
        MPI_Irecv(&values[i + 1], 1, MPI_INT, other, i, MPI_COMM_WORLD, &requests[i + 1]);
    }
    for (int done = 0; done < COUNT;)
        done += complete(way, requests);
    for (int i = 0; i < COUNT; i++)
        assert(requests[i] == MPI_REQUEST_NULL && values[i] == i - i % 2 + way);

    int index, count;
    MPI_Status status;
    MPI_Waitany(COUNT, requests, &index, &status);
    MPI_Testsome(COUNT, requests, &count, values, MPI_STATUSES_IGNORE);
    assert(index == MPI_UNDEFINED && count == MPI_UNDEFINED && status.MPI_TAG == MPI_ANY_TAG);
}

static void cancel(int other)
{
    int value = 5, cancelled;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&value, 1, MPI_INT, other, 100, MPI_COMM_WORLD, &requests[0]);
    MPI_Issend(&other, 1, MPI_INT, other, 101, MPI_COMM_WORLD, &requests[1]);
    MPI_Cancel(&requests[0]);
    MPI_Cancel(&requests[1]);
    MPI_Waitall(2, requests, statuses);
    for (int i = 0; i < 2; i++) {
        MPI_Test_cancelled(&statuses[i], &cancelled);
        assert(cancelled && value == 5);
    }
}

static void free_while_active(int rank, int other)
{
    static int sent; /* nothing says when its send is over */
    int early = -1, late, ready = 0;
    sent = rank;
    MPI_Request request;
    MPI_Irecv(&early, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    MPI_Isend(&sent, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);

    MPI_Isendrecv(&rank, 1, MPI_INT, other, 0, &late, 1, MPI_INT, other, 0, MPI_COMM_WORLD,
                  &request);
    while (!ready)
        MPI_Request_get_status(request, &ready, MPI_STATUS_IGNORE);
    assert(request != MPI_REQUEST_NULL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(early == other && late == other);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int way = 0; way < WAYS; way++)
        exchange(way, 1 - rank);
    cancel(1 - rank);
    free_while_active(rank, 1 - rank);
    MPI_Finalize();
}

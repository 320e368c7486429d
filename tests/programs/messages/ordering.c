// ranks: 3
// mode: run
// expect: clean
// Messages of one sender never overtake, whatever mixture of wildcards and probes receives them.
#include <assert.h>
#include <mpi.h>

enum { MESSAGES = 600, TAGS = 5 };

static int receive(int way, int *source)
{
    int value, found = 0;
    MPI_Status status;
    MPI_Message message;
    switch (way) {
    case 0:
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        break;
    case 1:
        while (!found)
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
        MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, &status);
        break;
    case 2:
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        MPI_Recv(&value, 1, MPI_INT, status.MPI_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        break;
    default:
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    }
    assert(status.MPI_TAG == value % TAGS);
    *source = status.MPI_SOURCE;
    return value;
}

/* The wildcard was posted first, so it takes the first message though the other names it. */
static void older_receive_wins(int rank)
{
    int first = 1, second = 2;
    if (rank == 1) {
        MPI_Send(&first, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
        MPI_Send(&second, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
    } else if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(&second, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        MPI_Recv(&first, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        assert(second == 1 && first == 2);
    }
}

int main(int argc, char **argv)
{
    int rank, next[3] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; rank > 0 && i < MESSAGES; i++)
        MPI_Send(&i, 1, MPI_INT, 0, i % TAGS, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < 2 * MESSAGES; i++) {
        int source, value = receive(i % 4, &source);
        assert(value == next[source]);
        next[source]++;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    older_receive_wins(rank);
    MPI_Finalize();
}

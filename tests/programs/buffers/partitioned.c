// ranks: 2
// mode: explore
// expect: clean
// Two messages with one tag, cut differently on each side, beside a wildcard receive.
#include <assert.h>
#include <mpi.h>

static int data[2][12];

static void send_round(MPI_Request requests[2], int round)
{
    MPI_Start(&requests[1]);
    MPI_Start(&requests[0]);
    for (int part = 3; part >= 0; part--) {
        for (int i = 3 * part; i < 3 * part + 3; i++)
            data[0][i] = round + i, data[1][i] = -i;
        MPI_Pready(part, requests[0]);
        /* The receiver has its last third before the rest is ready. */
        if (part == 2)
            MPI_Ssend(&round, 1, MPI_INT, 1, 5, MPI_COMM_WORLD);
    }
    MPI_Pready_list(4, (int[]){2, 0, 3, 1}, requests[1]);
}

static void receive_round(MPI_Request requests[2], int round)
{
    MPI_Start(&requests[0]);
    MPI_Start(&requests[1]);
    int arrived = 0, plain;
    while (!arrived)
        MPI_Parrived(requests[0], 2, &arrived);
    assert(data[0][8] == round + 8);
    MPI_Parrived(requests[0], 1, &arrived);
    assert(!arrived);
    MPI_Recv(&plain, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    assert(plain == round);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            MPI_Psend_init(data[i], 4, 3, MPI_INT, 1, 5, MPI_COMM_WORLD, MPI_INFO_NULL,
                           &requests[i]);
        else
            MPI_Precv_init(data[i], 3, 4, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_INFO_NULL,
                           &requests[i]);
    }
    for (int round = 0; round < 2; round++) {
        (rank == 0 ? send_round : receive_round)(requests, round);
        MPI_Status statuses[2];
        MPI_Waitall(2, requests, statuses);
        int count = 12;
        if (rank == 1)
            MPI_Get_count(&statuses[0], MPI_INT, &count);
        assert(count == 12 && data[0][1] == round + 1 && data[1][11] == -11);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Finalize();
}

// ranks: 2
// mode: run
// expect: clean
// Every send mode in every form, at sizes on both sides of each way that data can travel.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

typedef int blocking_send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int request_send(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static blocking_send *const blocking[] = {MPI_Send, MPI_Ssend, MPI_Rsend};
static request_send *const nonblocking[] = {MPI_Isend, MPI_Issend, MPI_Irsend};
static request_send *const persistent[] = {MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init};

static void send(int mode, int form, const int *values, int count)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Barrier(MPI_COMM_WORLD);
    if (form == 0)
        blocking[mode](values, count, MPI_INT, 1, mode, MPI_COMM_WORLD);
    else
        (form == 1 ? nonblocking : persistent)[mode](values, count, MPI_INT, 1, mode,
                                                     MPI_COMM_WORLD, &request);
    if (form == 2)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert((request != MPI_REQUEST_NULL) == (form == 2));
    if (form == 2)
        MPI_Request_free(&request);
}

static void receive(int mode, int *values, int count)
{
    MPI_Request request;
    MPI_Status status;
    values[count] = -1;
    MPI_Irecv(values, count + 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Wait(&request, &status);
    int received;
    MPI_Get_count(&status, MPI_INT, &received);
    assert(received == count && status.MPI_SOURCE == 0 && status.MPI_TAG == mode);
    assert(values[count] == -1);
}

int main(int argc, char **argv)
{
    static const int counts[] = {0, 14, 15, 1000, 100003};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int size = 0; size < 5; size++) {
        int count = counts[size];
        int *values = malloc((size_t)(count + 1) * sizeof *values);
        for (int way = 0; way < 9; way++) {
            for (int i = 0; i < count; i++)
                values[i] = rank == 0 ? i + way : 0;
            if (rank == 0)
                send(way / 3, way % 3, values, count);
            else
                receive(way / 3, values, count);
            for (int i = 0; i < count; i++)
                assert(values[i] == i + way);
        }
        values[0] = rank;
        MPI_Sendrecv_replace(values, count + 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        assert(values[0] == 1 - rank);
        free(values);
    }
    MPI_Finalize();
}

// ranks: 2
// expect: clean
#include <assert.h>
#include <mpi.h>

enum { ROOM = sizeof(int) + MPI_BSEND_OVERHEAD };

static int rank, peer;

static int receive(MPI_Comm comm)
{
    int value;
    MPI_Recv(&value, 1, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    return value;
}

/* An answer proves that the message has left, so room for one is enough. */
static void reuse_room(void)
{
    static char room[ROOM];
    MPI_Buffer_attach(room, ROOM);
    int value;
    MPI_Request request;
    MPI_Bsend_init(&value, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &request);
    for (int round = 0; round < 20; round++) {
        value = rank == 1 ? receive(MPI_COMM_WORLD) : round;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        assert(rank == 1 || receive(MPI_COMM_WORLD) == round);
    }
    MPI_Request_free(&request);
    void *address;
    int size;
    MPI_Buffer_detach(&address, &size);
    assert(address == room && size == ROOM);
}

static void flush_a_communicator(void)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_attach_buffer(comm, MPI_BUFFER_AUTOMATIC, 0);
    for (int i = 0; i < 1000; i++)
        MPI_Bsend(&i, 1, MPI_INT, peer, 0, comm);
    MPI_Request flush;
    MPI_Comm_iflush_buffer(comm, &flush);
    int flushed = 0;
    if (rank == 0)
        MPI_Test(&flush, &flushed, MPI_STATUS_IGNORE);
    assert(!flushed);
    MPI_Barrier(comm);
    for (int i = 0; i < 1000; i++)
        assert(receive(comm) == i);
    MPI_Wait(&flush, MPI_STATUS_IGNORE);
    MPI_Comm_free(&comm);
}

static void cancel_and_leave_attached(void)
{
    static char room[ROOM];
    MPI_Buffer_attach(room, ROOM);
    MPI_Request request;
    MPI_Status status;
    int cancelled;
    MPI_Ibsend(&rank, 1, MPI_INT, peer, 99, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    assert(cancelled);
    MPI_Bsend(&rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
    assert(receive(MPI_COMM_WORLD) == peer);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    reuse_room();
    flush_a_communicator();
    cancel_and_leave_attached();
    MPI_Finalize();
}

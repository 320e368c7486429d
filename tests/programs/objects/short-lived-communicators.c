// ranks: 3
// expect: clean
// The simulator frees dead communicators as it goes. Requests must keep theirs alive.
#include <assert.h>
#include <mpi.h>

enum { ROUNDS = 100 };

int main(int argc, char **argv)
{
    int rank, ranks, late = -1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;

    MPI_Comm comm;
    MPI_Request kept[2];
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Recv_init(&late, 1, MPI_INT, left, 0, comm, &kept[0]);
    MPI_Send_init(&rank, 1, MPI_INT, right, 0, comm, &kept[1]);
    MPI_Comm_free(&comm);

    for (int round = 0; round < ROUNDS; round++) {
        int received = -1;
        MPI_Request requests[2];
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
        MPI_Isend(&round, 1, MPI_INT, right, 0, comm, &requests[1]);
        MPI_Comm_free(&comm);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(received == round);
    }

    MPI_Startall(2, kept);
    MPI_Waitall(2, kept, MPI_STATUSES_IGNORE);
    assert(late == left);
    MPI_Request_free(&kept[0]);
    MPI_Request_free(&kept[1]);
    MPI_Finalize();
}

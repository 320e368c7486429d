// ranks: 2
// expect: receive-count-too-large
// Every kind of receive, on every kind of memory, with a count past the array and a message that
// fits. What lies behind the array is in use meanwhile.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LENGTH = 4, KINDS = 7 };

static int global[LENGTH], other_global[LENGTH], peer;

static void receive(int kind, int *array, int *other, int count)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Message message;
    MPI_Datatype all;
    int data[LENGTH] = {1, 2, 3, kind};
    MPI_Type_contiguous(count, MPI_INT, &all);
    MPI_Type_commit(&all);
    if (kind != 2)
        MPI_Isend(data, LENGTH, MPI_INT, peer, 0, comm, &requests[2]);
    if (kind == 0) {
        MPI_Recv(array, count, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    } else if (kind == 1) {
        MPI_Irecv(array, count, MPI_INT, peer, 0, comm, requests);
    } else if (kind == 2) {
        MPI_Sendrecv(data, LENGTH, MPI_INT, peer, 0, array, count, MPI_INT, peer, 0, comm,
                     MPI_STATUS_IGNORE);
    } else if (kind == 3) {
        MPI_Recv_init(array, count, MPI_INT, peer, 0, comm, requests);
        MPI_Start(requests);
    } else if (kind == 4) {
        MPI_Irecv(array, 1, all, peer, 0, comm, requests);
    } else {
        MPI_Mprobe(peer, 0, comm, &message, MPI_STATUS_IGNORE);
        if (kind == 5)
            MPI_Mrecv(array, count, MPI_INT, &message, MPI_STATUS_IGNORE);
        else
            MPI_Imrecv(array, count, MPI_INT, &message, requests);
    }
    other[0] = -1;
    MPI_Irecv(other, count, MPI_INT, peer, 1, comm, &requests[1]);
    MPI_Send(data, 1, MPI_INT, peer, 1, comm);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    if (kind == 3)
        MPI_Request_free(requests);
    MPI_Type_free(&all);
    assert(array[3] == kind && other[0] == 1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &peer);
    peer = 1 - peer;
    int local[LENGTH], other_local[LENGTH];
    int *block = malloc(sizeof local), *other_block = malloc(sizeof local);
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(pages + page, page);
    for (int kind = 0; kind < KINDS; kind++) {
        for (int count = 15; count < 100000000; count *= 1000) {
            receive(kind, local, other_local, count);
            receive(kind, other_local, local, count);
            receive(kind, global, other_global, count);
            receive(kind, other_global, global, count);
            receive(kind, block, other_block, count);
        }
        receive(kind, (int *)(pages + page) - LENGTH, block, 15);
    }
    free(block);
    free(other_block);
    MPI_Finalize();
}

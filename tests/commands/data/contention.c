// Usage: contention COLLECTIVE halo|alone. Starts both, polls for them, and prints when the last
// rank saw each end, in ms.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 1000000, MOST = 8, EAST = 4 };
static char in[MOST * BYTES], out[MOST * BYTES], halo[4][BYTES];
static int counts[MOST], places[MOST];

static void start(const char *name, MPI_Comm ring, MPI_Comm sites, int rank, MPI_Request *request)
{
    MPI_Datatype type = MPI_UNSIGNED_CHAR;
    if (!strcmp(name, "bcast"))
        MPI_Ibcast(in, BYTES, type, 0, ring, request);
    if (!strcmp(name, "scatter"))
        MPI_Iscatter(out, BYTES, type, in, BYTES, type, 0, ring, request);
    if (!strcmp(name, "gather"))
        MPI_Igather(out, BYTES, type, in, BYTES, type, 0, ring, request);
    if (!strcmp(name, "gatherv"))
        MPI_Igatherv(out, BYTES, type, in, counts, places, type, 0, ring, request);
    if (!strcmp(name, "allgather"))
        MPI_Iallgather(out, BYTES, type, in, BYTES, type, ring, request);
    if (!strcmp(name, "alltoall"))
        MPI_Ialltoall(out, BYTES, type, in, BYTES, type, ring, request);
    if (!strcmp(name, "alltoallv"))
        MPI_Ialltoallv(out, counts, places, type, in, counts, places, type, ring, request);
    if (!strcmp(name, "neighbour"))
        MPI_Ineighbor_allgather(out, BYTES, type, in, BYTES, type, ring, request);
    if (!strcmp(name, "reduce"))
        MPI_Ireduce(out, in, BYTES, type, MPI_MAX, 0, ring, request);
    if (!strcmp(name, "allreduce"))
        MPI_Iallreduce(out, in, BYTES, type, MPI_MAX, ring, request);
    if (!strcmp(name, "reduce_scatter"))
        MPI_Ireduce_scatter_block(out, in, BYTES, type, MPI_MAX, ring, request);
    if (!strcmp(name, "scan"))
        MPI_Iscan(out, in, BYTES, type, MPI_MAX, ring, request);
    int root = rank == 0 ? MPI_ROOT : rank < EAST ? MPI_PROC_NULL : 0;
    if (!strcmp(name, "between_groups"))
        MPI_Ibcast(in, BYTES, type, root, sites, request);
}

int main(int argc, char **argv)
{
    int rank, size, peers[2];
    MPI_Comm ring, site, sites;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1}, 0, &ring);
    MPI_Cart_shift(ring, 0, 1, &peers[0], &peers[1]);
    MPI_Comm_split(MPI_COMM_WORLD, rank < EAST, rank, &site);
    MPI_Intercomm_create(site, 0, MPI_COMM_WORLD, rank < EAST ? EAST : 0, 0, &sites);
    for (int i = 0; i < size; i++) {
        counts[i] = BYTES;
        places[i] = i * BYTES;
    }
    MPI_Barrier(ring);

    double began = MPI_Wtime(), ends[2] = {0}, last[2];
    MPI_Request requests[5];
    for (int i = 0; i < 5; i++)
        requests[i] = MPI_REQUEST_NULL;
    start(argv[1], ring, sites, rank, &requests[0]);
    for (int side = 0; side < 2 && !strcmp(argv[2], "halo"); side++) {
        MPI_Irecv(halo[side], BYTES, MPI_CHAR, peers[side], 0, ring, &requests[1 + side]);
        MPI_Isend(halo[2 + side], BYTES, MPI_CHAR, peers[side], 0, ring, &requests[3 + side]);
    }
    for (int index = 0, done = 0; !done || index != MPI_UNDEFINED;) {
        MPI_Testany(5, requests, &index, &done, MPI_STATUS_IGNORE);
        if (done && index != MPI_UNDEFINED)
            ends[index > 0] = MPI_Wtime() - began;
    }
    MPI_Barrier(ring);
    MPI_Reduce(ends, last, 2, MPI_DOUBLE, MPI_MAX, 0, ring);
    if (rank == 0)
        printf("%d %d\n", (int)(last[0] * 1000), (int)(last[1] * 1000));
    MPI_Comm_free(&ring);
    MPI_Comm_free(&site);
    MPI_Comm_free(&sites);
    return MPI_Finalize();
}

// ranks: 2
// expect: null-handle, negative-count, datatype-not-committed, null-buffer
// Each bad argument of each collective returns its own class, and leads to no other finding.
#include <assert.h>
#include <mpi.h>

struct side {
    void *buffer;
    int count, counts[2];
    MPI_Datatype type, types[2];
};

enum { REDUCTIONS = 6, CALLS = 21 };

/* Every rank takes itself for the root, so that all arguments matter. No call gets far enough for
 * that to be seen. */
static int call(int which, struct side s, struct side r, int root, MPI_Comm comm)
{
    static const int at[2] = {0, 1}, bytes[2] = {0, sizeof(int)};
    static const MPI_Aint wide[2] = {0, sizeof(int)};
    switch (which) {
    // clang-format off
    case 0: return MPI_Reduce(s.buffer, r.buffer, s.count, s.type, MPI_SUM, root, comm);
    case 1: return MPI_Allreduce(s.buffer, r.buffer, s.count, s.type, MPI_SUM, comm);
    case 2: return MPI_Scan(s.buffer, r.buffer, s.count, s.type, MPI_SUM, comm);
    case 3: return MPI_Exscan(s.buffer, r.buffer, s.count, s.type, MPI_SUM, comm);
    case 4: return MPI_Reduce_scatter_block(s.buffer, r.buffer, s.count, s.type, MPI_SUM, comm);
    case 5: return MPI_Reduce_scatter(s.buffer, r.buffer, s.counts, s.type, MPI_SUM, comm);
    case 6: return MPI_Allgather(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    case 7: return MPI_Allgatherv(s.buffer, s.count, s.type, r.buffer, r.counts, at, r.type, comm);
    case 8: return MPI_Alltoall(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    case 9: return MPI_Alltoallv(s.buffer, s.counts, at, s.type, r.buffer, r.counts, at, r.type, comm);
    case 10: return MPI_Alltoallw(s.buffer, s.counts, bytes, s.types, r.buffer, r.counts, bytes, r.types, comm);
    case 11: return MPI_Neighbor_allgather(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    case 12: return MPI_Neighbor_allgatherv(s.buffer, s.count, s.type, r.buffer, r.counts, at, r.type, comm);
    case 13: return MPI_Neighbor_alltoall(s.buffer, s.count, s.type, r.buffer, r.count, r.type, comm);
    case 14: return MPI_Neighbor_alltoallv(s.buffer, s.counts, at, s.type, r.buffer, r.counts, at, r.type, comm);
    case 15: return MPI_Neighbor_alltoallw(s.buffer, s.counts, wide, s.types, r.buffer, r.counts, wide, r.types, comm);
    case 16: return MPI_Gather(s.buffer, s.count, s.type, r.buffer, r.count, r.type, root, comm);
    case 17: return MPI_Gatherv(s.buffer, s.count, s.type, r.buffer, r.counts, at, r.type, root, comm);
    case 18: return MPI_Scatter(s.buffer, s.count, s.type, r.buffer, r.count, r.type, root, comm);
    case 19: return MPI_Scatterv(s.buffer, s.counts, at, s.type, r.buffer, r.count, r.type, root, comm);
    default: return MPI_Bcast(s.buffer, s.count, s.type, root, comm);
        // clang-format on
    }
}

static struct side side_of(void *buffer, int count, MPI_Datatype type)
{
    return (struct side){buffer, count, {count, count}, type, {type, type}};
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, out[2] = {0}, in[2];
    MPI_Comm ring;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Comm_set_errhandler(ring, MPI_ERRORS_RETURN);
    MPI_Comm_rank(ring, &rank);
    MPI_Datatype raw;
    MPI_Type_contiguous(1, MPI_INT, &raw);
    const struct {
        struct side side;
        int class;
    } faults[] = {
        {side_of(out, 1, MPI_DATATYPE_NULL), MPI_ERR_TYPE},
        {side_of(out, 1, raw), MPI_ERR_TYPE},
        {side_of(out, -1, MPI_INT), MPI_ERR_COUNT},
        {side_of(NULL, 1, MPI_INT), MPI_ERR_BUFFER},
    };
    struct side good = side_of(in, 1, MPI_INT);
    for (int which = 0; which < CALLS; which++) {
        for (int i = 0; i < 4; i++) {
            assert(call(which, faults[i].side, good, rank, ring) == faults[i].class);
            if (which >= REDUCTIONS && which < CALLS - 1)
                assert(call(which, good, faults[i].side, rank, ring) == faults[i].class);
        }
    }
    /* One member's part is empty, or all are; the second goes on, as in some libraries. */
    assert(MPI_Reduce_scatter(out, in, (int[]){0, 1}, MPI_DATATYPE_NULL, MPI_SUM, ring) ==
           MPI_ERR_TYPE);
    assert(MPI_Allreduce(out, in, 0, MPI_DATATYPE_NULL, MPI_SUM, ring) == MPI_SUCCESS);
    MPI_Type_free(&raw);
    MPI_Comm_free(&ring);
    MPI_Finalize();
}

// ranks: 5
// mode: run
// expect: clean
// Every collective in its three forms, in place and not, on one group and between two.
#include <assert.h>
#include <mpi.h>
#include <string.h>

enum { MOST = 8, ROOM = 2 * MOST * MOST, UNSET = -1 };
enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS };

static enum form form;
static MPI_Comm comm;
static int rank, size, peers, inter;
static int out[ROOM], in[ROOM];

static void run_request(MPI_Request *request)
{
    if (form == PERSISTENT)
        MPI_Start(request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    if (form == PERSISTENT)
        MPI_Request_free(request);
}

#define CALL(name, nonblocking, ...)                                                               \
    do {                                                                                           \
        MPI_Request request = MPI_REQUEST_NULL;                                                    \
        if (form == BLOCKING)                                                                      \
            MPI_##name(__VA_ARGS__, comm);                                                         \
        else if (form == NONBLOCKING)                                                              \
            MPI_##nonblocking(__VA_ARGS__, comm, &request);                                        \
        else                                                                                       \
            MPI_##name##_init(__VA_ARGS__, comm, MPI_INFO_NULL, &request);                         \
        run_request(&request);                                                                     \
    } while (0)

static int item(int from, int index)
{
    return 100 * from + index;
}

static void reset(int in_place)
{
    for (int i = 0; i < ROOM; i++) {
        out[i] = item(rank, i);
        in[i] = in_place ? out[i] : UNSET;
    }
}

static int sum_of_items(int ranks, int index)
{
    return 100 * ranks * (ranks - 1) / 2 + ranks * index;
}

/* `root` is this rank's argument, and `root_rank` the root's rank in its own group. */
static void rooted(int root, int root_rank, int in_place)
{
    int is_root = inter ? root == MPI_ROOT : root == rank;
    int is_leaf = root >= 0;
    int counts[MOST], places[MOST];
    for (int i = 0; i < peers; i++) {
        counts[i] = i % 3;
        places[i] = 2 * (peers - 1 - i);
    }
    const void *source = in_place && is_root ? MPI_IN_PLACE : out;
    void *sink = in_place && is_root ? MPI_IN_PLACE : in;

    reset(is_root);
    CALL(Bcast, Ibcast, in, 20, MPI_INT, root);
    assert(in[19] == (is_root || is_leaf ? item(root_rank, 19) : UNSET));

    reset(0);
    if (source == MPI_IN_PLACE)
        in[rank] = out[0];
    CALL(Gather, Igather, source, 1, MPI_INT, in, 1, MPI_INT, root);
    for (int i = 0; i < peers; i++)
        assert(in[i] == (is_root ? item(i, 0) : UNSET));

    reset(0);
    if (source == MPI_IN_PLACE)
        memcpy(in + places[rank], out, counts[rank] * sizeof *in);
    CALL(Gatherv, Igatherv, source, rank % 3, MPI_INT, in, counts, places, MPI_INT, root);
    for (int i = 0; is_root && i < 2 * peers; i++)
        assert(in[places[i / 2] + i % 2] == (i % 2 < counts[i / 2] ? item(i / 2, i % 2) : UNSET));

    reset(0);
    CALL(Scatter, Iscatter, out, 2, MPI_INT, sink, 2, MPI_INT, root);
    assert(in[1] == (is_leaf && sink == in ? item(root_rank, 2 * rank + 1) : UNSET));

    reset(0);
    CALL(Scatterv, Iscatterv, out, counts, places, MPI_INT, sink, rank % 3, MPI_INT, root);
    assert(in[0] ==
           (is_leaf && sink == in && rank % 3 ? item(root_rank, 2 * (size - 1 - rank)) : UNSET));

    reset(source == MPI_IN_PLACE);
    CALL(Reduce, Ireduce, source, in, 20, MPI_INT, MPI_SUM, root);
    assert(in[19] == (is_root ? sum_of_items(peers, 19) : UNSET));
}

static void to_all(int in_place)
{
    const void *source = in_place ? MPI_IN_PLACE : out;
    int counts[MOST], places[MOST], offsets[MOST];
    MPI_Datatype types[MOST];

    reset(0);
    in[rank] = out[0];
    CALL(Allgather, Iallgather, source, 1, MPI_INT, in, 1, MPI_INT);
    for (int i = 0; i < peers; i++) {
        assert(in[i] == item(i, 0));
        counts[i] = i % 2;
        places[i] = peers - 1 - i;
    }

    reset(0);
    if (in_place && counts[rank])
        in[places[rank]] = out[0];
    CALL(Allgatherv, Iallgatherv, source, rank % 2, MPI_INT, in, counts, places, MPI_INT);
    for (int i = 0; i < peers; i++)
        assert(in[places[i]] == (i % 2 ? item(i, 0) : UNSET));

    reset(in_place);
    CALL(Alltoall, Ialltoall, source, 2, MPI_INT, in, 2, MPI_INT);
    for (int i = 0; i < peers; i++) {
        assert(in[2 * i + 1] == item(i, 2 * rank + 1));
        counts[i] = (rank + i) % 2;
        places[i] = 2 * i;
        offsets[i] = places[i] * (int)sizeof(int);
        types[i] = counts[i] ? MPI_INT : MPI_DATATYPE_NULL;
    }

    for (int typed = 0; typed < 2; typed++) {
        reset(in_place);
        if (typed)
            CALL(Alltoallw, Ialltoallw, source, counts, offsets, types, in, counts, offsets, types);
        else
            CALL(Alltoallv, Ialltoallv, source, counts, places, MPI_INT, in, counts, places,
                 MPI_INT);
        for (int i = 0; i < peers; i++)
            assert(in[2 * i] == (counts[i] ? item(i, 2 * rank) : in_place ? out[2 * i] : UNSET));
    }
}

static void reductions(int in_place)
{
    const void *source = in_place ? MPI_IN_PLACE : out;
    reset(in_place);
    CALL(Allreduce, Iallreduce, source, in, 20, MPI_INT, MPI_SUM);
    assert(in[19] == sum_of_items(peers, 19));

    reset(in_place);
    CALL(Reduce_scatter_block, Ireduce_scatter_block, source, in, peers, MPI_INT, MPI_SUM);
    assert(in[0] == sum_of_items(peers, rank * peers));

    int counts[MOST] = {0};
    counts[0] = 2;
    counts[size - 1] = 3;
    reset(in_place);
    CALL(Reduce_scatter, Ireduce_scatter, source, in, counts, MPI_INT, MPI_SUM);
    assert(rank < size - 1 || in[2] == sum_of_items(peers, 4));
    if (inter)
        return;

    reset(in_place);
    CALL(Scan, Iscan, source, in, 20, MPI_INT, MPI_SUM);
    assert(in[19] == sum_of_items(rank + 1, 19));

    reset(in_place);
    CALL(Exscan, Iexscan, source, in, 20, MPI_INT, MPI_SUM);
    assert(rank == 0 || in[19] == sum_of_items(rank, 19));
}

static void use(MPI_Comm next)
{
    comm = next;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Comm_test_inter(comm, &inter);
    peers = size;
    if (inter)
        MPI_Comm_remote_size(comm, &peers);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    use(MPI_COMM_WORLD);
    int odd = rank % 2;
    MPI_Comm half, between;
    MPI_Comm_split(MPI_COMM_WORLD, odd, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, !odd, 0, &between);

    for (form = BLOCKING; form < FORMS; form++) {
        use(MPI_COMM_WORLD);
        for (int in_place = 0; in_place < 2; in_place++) {
            rooted(2, 2, in_place);
            to_all(in_place);
            reductions(in_place);
        }
        use(between);
        for (int side = 0; side < 2; side++)
            rooted(odd != side ? 1 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL, 1, 0);
        to_all(0);
        reductions(0);
    }
    MPI_Comm_free(&between);
    MPI_Comm_free(&half);
    MPI_Finalize();
}

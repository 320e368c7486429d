// ranks: 2
// expect: clean
/* Correct uses of memory that come near the faults. */
#include <assert.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdlib.h>

static int rank;

/* The example of 3.7.3, with the last answer that it needs. */
static void answer_freed_sends(void)
{
    static int out;
    int in;
    for (int round = 0; round < 3; round++) {
        MPI_Request request;
        if (rank == 1)
            MPI_Recv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        out = round;
        MPI_Isend(&out, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
        if (rank == 0)
            MPI_Recv(&in, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        assert(in == round);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    out = 0;
}

static void join_objects(void)
{
    int *first = calloc(1, sizeof *first), *second = calloc(1, sizeof *second), one, other;
    int counts[] = {1, 1};
    int from[] = {0, (int)((char *)second - (char *)first)};
    int to[] = {0, (int)((char *)&other - (char *)&one)};
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Alltoallw(first, counts, from, types, &one, counts, to, types, MPI_COMM_WORLD);
    assert(one == 0 && other == 0);
    free(first);
    free(second);
}

static void pass_padding_and_the_pattern(void)
{
    struct {
        double value;
        int index;
    } mine, best;
    mine.value = mine.index = rank;
    MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    int partly[8];
    partly[0] = best.index;
    MPI_Bcast(partly, 8, MPI_INT, 0, MPI_COMM_WORLD);
    unsigned mask = 0xfefefefe;
    MPI_Allreduce(MPI_IN_PLACE, &mask, 1, MPI_UNSIGNED, MPI_BAND, MPI_COMM_WORLD);
    assert(partly[0] == 1 && mask == 0xfefefefe);
}

static void announce_by_flags(void)
{
    struct shared {
        volatile int flag;
        atomic_int atomic_flag;
        int data[2][4];
    } * shared;
    MPI_Win win;
    MPI_Win_allocate_shared(rank == 0 ? sizeof *shared : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD,
                            &shared, &win);
    MPI_Win_shared_query(win, 0, &(MPI_Aint){0}, &(int){0}, &shared);
    if (rank == 0)
        *shared = (struct shared){0};
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    MPI_Win_lock_all(0, win);
    if (rank == 1) {
        shared->data[0][0] = 7;
        MPI_Win_sync(win);
        shared->flag = 1;
    }
    while (!shared->flag)
        MPI_Win_sync(win);
    MPI_Win_sync(win);

    assert(shared->data[0][0] == 7);
    if (rank == 0) {
        shared->data[1][0] = 8;
        atomic_store(&shared->atomic_flag, 1);
    }
    while (!atomic_load(&shared->atomic_flag))
        MPI_Win_sync(win);
    MPI_Win_unlock_all(win);

    assert(shared->data[1][0] == 8);
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    answer_freed_sends();
    join_objects();
    pass_padding_and_the_pattern();
    announce_by_flags();
    MPI_Finalize();
}

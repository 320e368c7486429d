/* Programs that fail their own check under mpisim's default model. The argument names one. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define CHECK(condition) ((condition) ? (void)0 : (void)MPI_Abort(WORLD, 1))

enum { LONG = 1 << 16 };

static int rank;

static void exchange_properly(void)
{
    int got;
    MPI_Request requests[2];
    MPI_Irecv(&got, 1, MPI_INT, !rank, 9, WORLD, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, !rank, 9, WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    CHECK(got == !rank);
}

static MPI_Win new_window(void)
{
    int *slot;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &slot, &win);
    *slot = 42;
    MPI_Barrier(WORLD);
    return win;
}

static void get(void)
{
    int fetched = 0;
    MPI_Win win = new_window();
    MPI_Win_lock(MPI_LOCK_SHARED, !rank, 0, win);
    MPI_Get(&fetched, 1, MPI_INT, !rank, 0, 1, MPI_INT, win); // get
    int used = fetched;
    MPI_Win_unlock(!rank, win);
    CHECK(used == 42);
    MPI_Win_free(&win);
}

static void fetch(void)
{
    int old = 0, one = 1;
    MPI_Win win = new_window();
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(&one, &old, MPI_INT, !rank, 0, MPI_SUM, win); // fetch
    if (old != 42)
        abort();
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
}

static void receive(void)
{
    int *data = calloc(LONG, sizeof *data);
    MPI_Request request;
    if (rank == 0) {
        data[LONG - 1] = 42;
        MPI_Send(data, LONG, MPI_INT, 1, 0, WORLD);
        MPI_Barrier(WORLD);
    } else {
        MPI_Irecv(data, LONG, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request); // receive
        MPI_Barrier(WORLD);
        if (data[LONG - 1] != 42)
            exit(3);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    free(data);
}

static void waiting(void)
{
    int got = 0;
    MPI_Request request;
    MPI_Recv_init(&got, 1, MPI_INT, !rank, 0, WORLD, &request);
    MPI_Send(&(int){42}, 1, MPI_INT, !rank, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Start(&request); // waiting
    CHECK(got == 42);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void two(void)
{
    int sum = 0, most = 0;
    MPI_Request requests[2];
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &requests[0]); // two
    exchange_properly();
    MPI_Iallreduce(&rank, &most, 1, MPI_INT, MPI_MAX, WORLD, &requests[1]); // two
    MPI_Barrier(WORLD);
    CHECK(sum == 1 && most == 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void late(void)
{
    int *data = calloc(LONG, sizeof *data);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) {
        MPI_Isend(data, LONG, MPI_INT, 1, 0, WORLD, &request); // late
        data[LONG - 1] = 42;
    } else {
        MPI_Recv(data, LONG, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        CHECK(data[LONG - 1] == 42);
    }
    MPI_Barrier(WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(data);
}

static void always(void)
{
    get();
    CHECK(rank == 0);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"get", get}, {"fetch", fetch}, {"receive", receive}, {"waiting", waiting},
                 {"two", two}, {"late", late},   {"always", always}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    exchange_properly();
    exchange_properly();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    exchange_properly();
    return MPI_Finalize();
}

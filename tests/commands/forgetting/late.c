/* Each case makes one mistake, long after or far inside something large, unless it is told not to.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MANY = 9000, LONG = 1 << 19, SIDE = 300 };

static const char *name;
static bool wrong;
static int rank, peer, near[2 * MANY], out[LONG], in[LONG];

static bool is(const char *text)
{
    return strcmp(name, text) == 0;
}

static void transfer(int i, MPI_Datatype pair, MPI_Win win)
{
    static int one = 1;
    if (is("get") || is("get-then-put"))
        MPI_Get(&near[i], 1, MPI_INT, peer, 2 * i, 1, MPI_INT, win);
    else if (is("fetch"))
        MPI_Fetch_and_op(&one, &near[i], MPI_INT, peer, 0, MPI_SUM, win);
    else if (is("accumulate"))
        MPI_Accumulate(&near[i % 2], 1, MPI_INT, peer, i, 1, MPI_INT, MPI_SUM, win);
    else if (is("strided"))
        MPI_Put(&near[i], 1, pair, peer, i, 1, pair, win);
    else
        MPI_Put(&near[i], 1, MPI_INT, peer, 2 * i, 1, MPI_INT, win);
}

static void long_epoch(bool locks)
{
    int *cells;
    MPI_Win win;
    MPI_Datatype pair;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Type_vector(2, 1, MANY, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Win_allocate(sizeof near, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    for (int i = 0; i < 2 * MANY; i++)
        cells[i] = i;
    MPI_Barrier(MPI_COMM_WORLD);
    locks ? MPI_Win_lock_all(0, win) : MPI_Win_fence(0, win);
    if (is("request") && locks)
        MPI_Rput(out, 1, MPI_INT, peer, 1, 1, MPI_INT, win, &request);
    for (int i = 0; i < MANY; i++)
        transfer(i, pair, win);
    if (!wrong)
        locks ? MPI_Win_flush_local(peer, win) : MPI_Win_fence(0, win);
    if (is("get-then-put"))
        MPI_Put(out, 1, MPI_INT, peer, 0, 1, MPI_INT, win);
    else if (is("request") && locks)
        out[0]++;
    else
        near[1]++;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    locks ? MPI_Win_unlock_all(win) : MPI_Win_fence(0, win);
    if (is("get") && near[MANY / 2] != MANY)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Win_free(&win);
    MPI_Type_free(&pair);
}

static void long_buffer(void)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (is("collective")) {
        MPI_Allreduce_init(out, in, LONG, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                           requests);
    } else {
        MPI_Send_init(out, LONG, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Recv_init(in, LONG, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
    }
    int count = is("collective") ? 1 : 2;
    for (int step = 0; step < 20; step++) {
        MPI_Startall(count, requests);
        if (wrong && step == 19)
            (is("receive") ? in : out)[LONG - 1]++;
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < count; i++)
        MPI_Request_free(&requests[i]);
}

static void columns(void)
{
    static MPI_Request requests[SIDE];
    MPI_Datatype column;
    MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < SIDE; i++)
        MPI_Irecv(in + (wrong && i == SIDE - 1 ? SIDE * (SIDE - 1) : i), 1, column, peer, 0,
                  MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < SIDE; i++)
        MPI_Send(out, SIDE, MPI_INT, peer, 0, MPI_COMM_WORLD);
    MPI_Waitall(SIDE, requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&column);
}

/* The first read is still pending when the second, of the same bytes, is complete. */
static void file(void)
{
    MPI_File file;
    MPI_Request request;
    MPI_File_open(MPI_COMM_SELF, rank ? "one" : "zero", MPI_MODE_CREATE | MPI_MODE_RDWR,
                  MPI_INFO_NULL, &file);
    MPI_File_iread_at(file, 0, in, 1, MPI_INT, &request);
    for (int i = 0; i < MANY; i++)
        MPI_File_read_at(file, 8 * i, near, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (!wrong)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, 0, out, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

/* Only the last of 8 million runs is out of order. */
static void view(void)
{
    MPI_File file;
    MPI_Datatype runs, filetype;
    MPI_Type_vector(1 << 23, 1, 2, MPI_INT, &runs);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, (8 << 23) - (wrong ? 8 : 4)},
                           (MPI_Datatype[]){runs, MPI_INT}, &filetype);
    MPI_Type_commit(&filetype);
    MPI_File_open(MPI_COMM_WORLD, "view", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL);
    MPI_File_close(&file);
    MPI_Type_free(&runs);
    MPI_Type_free(&filetype);
}

static void packed(void)
{
    int position = 0;
    MPI_Pack(out, LONG / 2, MPI_INT, in, sizeof in, &position, MPI_COMM_SELF);
    for (int i = 0; i < MANY; i++)
        MPI_Pack(out, 1, MPI_INT, &near[i], sizeof *near, &(int){0}, MPI_COMM_SELF);
    static float reals[LONG / 2];
    MPI_Unpack(in, position, &(int){0}, wrong ? (void *)reals : out, LONG / 2,
               wrong ? MPI_FLOAT : MPI_INT, MPI_COMM_SELF);
}

static void handle(void)
{
    MPI_Info first, info;
    MPI_Info_create(&first);
    MPI_Info stale = first;
    MPI_Info_free(&first);
    for (int i = 0; i < MANY; i++) {
        MPI_Info_create(&info);
        if (info == stale)
            MPI_Abort(MPI_COMM_WORLD, 1);
        MPI_Info_free(&info);
    }
    if (wrong)
        MPI_Info_set(stale, "key", "value");
}

static void heap(void)
{
    static int *blocks[10 * MANY];
    for (int i = 0; i < 10 * MANY; i++)
        blocks[i] = calloc(2, sizeof(int));
    MPI_Bcast(blocks[5 * MANY], 2 + wrong, MPI_INT, 0, MPI_COMM_SELF);
    for (int i = 0; i < 10 * MANY; i++)
        free(blocks[i]);
}

static void descend(int *values, int depth)
{
    if (depth > 0)
        descend(values, depth - 1);
    else
        MPI_Bcast(values, 2 + wrong, MPI_INT, 0, MPI_COMM_SELF);
}

static void stack(void)
{
    int values[2] = {0};
    descend(values, is("deeper") ? 2000 : 200);
}

static void shared_buffer(void)
{
    static MPI_Request requests[256];
    for (int i = 0; i < 256; i++)
        MPI_Isend(out, 64, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[i]);
    if (wrong)
        out[9] = 0;
    for (int i = 0; i < 256; i++)
        MPI_Recv(in, 64, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(256, requests, MPI_STATUSES_IGNORE);
    out[9] = 0;
}

static void two_windows(void)
{
    MPI_Win wins[2];
    for (int i = 0; i < 2; i++)
        MPI_Win_create(near, sizeof near, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &wins[i]);
    for (int i = 0; i < 2; i++)
        MPI_Win_free(&wins[i]);
}

static void sparse(void)
{
    for (int step = 0; step < 2100 && rank == 0; step++) {
        MPI_Request request;
        MPI_Irecv(in, LONG, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
        MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void many_complete(void)
{
    MPI_Request requests[33];
    for (int i = 0; i < 33; i++)
        MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &requests[i]);
    MPI_Waitany(33, requests, &(int){0}, MPI_STATUS_IGNORE);
    MPI_Waitall(33, requests, MPI_STATUSES_IGNORE);
}

/* The last field has the wrong type. */
static void fields(void)
{
    enum { MOST = 300 };
    static struct {
        int values[2 * MOST];
    } record;
    int count = is("more") ? MOST : MOST / 3, lengths[MOST];
    MPI_Aint offsets[MOST];
    MPI_Datatype types[MOST], type;
    for (int i = 0; i < count; i++) {
        lengths[i] = 1;
        offsets[i] = 2 * i * sizeof(int);
        types[i] = wrong && i == count - 1 ? MPI_FLOAT : MPI_INT;
    }
    MPI_Type_create_struct(count, lengths, offsets, types, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&record, 1, type, 0, MPI_COMM_SELF);
    MPI_Type_free(&type);
}

static void fence(void)
{
    long_epoch(false);
}

static void lock(void)
{
    long_epoch(true);
}

/* The arguments are a function, its case, and "wrong" or "right". */
int main(int argc, char **argv)
{
#define CASE(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(fence), CASE(lock),          CASE(long_buffer), CASE(columns),
                 CASE(file),  CASE(view),          CASE(packed),      CASE(handle),
                 CASE(heap),  CASE(shared_buffer), CASE(two_windows), CASE(sparse),
                 CASE(stack), CASE(many_complete), CASE(fields)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    name = argv[2];
    wrong = strcmp(argv[3], "wrong") == 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(cases[i].name, argv[1]) == 0)
            cases[i].run();
    MPI_Finalize();
}

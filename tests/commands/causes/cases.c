// Faults whose cause lies away from where the run stops. argv[1] picks one; all take 3 ranks.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define WRAPPED ((int)2160000000u)

static int rank, value;
static char *program;

__attribute__((noinline)) static void sum(int count)
{
    int x[2] = {0};
    MPI_Allreduce(MPI_IN_PLACE, x, count, MPI_INT, MPI_SUM, WORLD);
}

__attribute__((noinline)) static void share(void)
{
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
}

static void share_by_two_paths(void)
{
    if (rank == 0)
        share(); // legal
    else
        share(); // also legal
}

/* After the extra call the ranks look alike again, since the loop has only one call. */
static void extra_in_loop(void)
{
    share_by_two_paths();
    for (int step = 0; step < 40; step++) {
        if (step == 0 && rank == 2)
            sum(1); // extra
        sum(1);     // usual
    }
}

static void extra_then_counts_differ(void)
{
    if (rank == 1)
        sum(1); // one more
    for (int step = 0; step < 3; step++)
        sum(1); // paired with it
    sum(2);
}

static void root_runs_ahead(void)
{
    if (rank == 0)
        share(); // ahead
    for (int step = 0; step < 3; step++)
        share(); // behind
}

static void back_in_step(void)
{
    share_by_two_paths();
    sum(1);
    if (rank > 0)
        MPI_Barrier(WORLD);
}

static void roots_take_turns(void)
{
    for (int root = 0; root < 3; root++) {
        if (rank == root)
            MPI_Bcast(&rank, 1, MPI_INT, root, WORLD);
        else
            MPI_Bcast(&value, 1, MPI_INT, root, WORLD);
    }
    if (rank > 0)
        MPI_Barrier(WORLD);
}

static void extra_then_abort(void)
{
    if (rank == 1)
        sum(1); // spoils
    sum(1);     // spoilt
    MPI_Abort(WORLD, 1);
}

static void refused_collective(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Bcast(&value, rank == 2 ? -1 : 1, MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
}

static void dup_left_out(void)
{
    MPI_Comm copy;
    if (rank == 2)
        return;
    MPI_Comm_dup(WORLD, &copy); // dup
    MPI_Barrier(copy);
}

static void spawn_left_out(void)
{
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    char *arguments[] = {"spawn_left_out", NULL};
    if (other == MPI_COMM_NULL && rank == 0)
        MPI_Comm_spawn(program, arguments, 1, MPI_INFO_NULL, 0, WORLD, &other, NULL); // spawn
    if (other != MPI_COMM_NULL)
        MPI_Barrier(other);
}

static void broadcast_left_out(void)
{
    if (rank == 0) {
        share(); // passed
        MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void receive_cancelled(void)
{
    MPI_Request request;
    if (rank == 0) {
        MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 4, WORLD, &request);
        MPI_Cancel(&request); // cancel
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    if (rank == 1)
        MPI_Ssend(&value, 1, MPI_INT, 0, 4, WORLD);
}

static void send_cancelled(void)
{
    MPI_Request request;
    if (rank == 0) {
        MPI_Issend(&value, 1, MPI_INT, 1, 4, WORLD, &request);
        MPI_Cancel(&request); // withdraw
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPI_Request both[2];
        MPI_Irecv(NULL, 0, MPI_INT, 2, 0, WORLD, &both[0]);
        MPI_Irecv(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD, &both[1]);
        MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    }
}

static void post(void *data, int count, int to, MPI_Comm comm)
{
    MPI_Send(data, count, MPI_INT, to, 7, comm);
}

static void truncated(void)
{
    int cells[4] = {0};
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -rank, &reversed); // split
    MPI_Comm_set_name(reversed, "reversed");
    if (rank == 0)
        post(cells, 4, 0, reversed);
    if (rank == 2)
        MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, MPI_STATUS_IGNORE);
    MPI_Comm_free(&reversed);
}

static void other_communicator(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy); // copy
    if (rank == 0)
        post(&value, 1, 1, WORLD);
    if (rank == 1)
        MPI_Recv(&value, 1, MPI_INT, 0, 7, copy, MPI_STATUS_IGNORE);
}

static MPI_Win make_window(void)
{
    MPI_Win win;
    MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_set_name(win, "halo");
    return win;
}

static void fence_left_out(void)
{
    MPI_Win win = make_window();
    if (rank == 0)
        MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_fence(0, win);
}

static void window_calls_differ(void)
{
    MPI_Win win = make_window();
    if (rank == 0)
        MPI_Win_set_info(win, MPI_INFO_ENV);
    MPI_Win_free(&win);
}

static MPI_File open_file(void)
{
    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

static void file_calls_differ(void)
{
    MPI_File file = open_file();
    if (rank == 0)
        MPI_File_sync(file);
    MPI_File_close(&file);
}

static void wraps_in_alltoallw(void)
{
    int out[3] = {0}, in[3], ones[] = {1, 1, 1}, good[] = {0, 4, 8}, bad[] = {0, WRAPPED, 8};
    MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    MPI_Alltoallw(out, ones, bad, types, in, ones, good, types, WORLD);
}

static void wraps_in_datatype(void)
{
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(2, 1, (MPI_Aint[]){0, WRAPPED}, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(calloc(2, sizeof(int)), 1, type, 0, WORLD);
}

static void wraps_in_window(void)
{
    MPI_Win win = make_window();
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, 0, WRAPPED, 1, MPI_INT, win);
}

static void wraps_in_target(void)
{
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){WRAPPED}, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, type, make_window());
}

static void wraps_in_file(void)
{
    MPI_File_write_at(open_file(), WRAPPED, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
}

static void freed(void)
{
    MPI_Request request;
    int *data = calloc(1, sizeof *data);
    MPI_Isend(data, 1, MPI_INT, rank, 0, WORLD, &request);
    free(data);
    MPI_Recv(&value, 1, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

#define CASE(name)                                                                                 \
    if (strcmp(argv[1], #name) == 0)                                                               \
    name()

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    program = argv[0];
    CASE(share_by_two_paths);
    CASE(extra_in_loop);
    CASE(extra_then_counts_differ);
    CASE(root_runs_ahead);
    CASE(back_in_step);
    CASE(roots_take_turns);
    CASE(extra_then_abort);
    CASE(refused_collective);
    CASE(send_cancelled);
    CASE(dup_left_out);
    CASE(spawn_left_out);
    CASE(broadcast_left_out);
    CASE(receive_cancelled);
    CASE(truncated);
    CASE(other_communicator);
    CASE(fence_left_out);
    CASE(window_calls_differ);
    CASE(file_calls_differ);
    CASE(wraps_in_alltoallw);
    CASE(wraps_in_datatype);
    CASE(wraps_in_window);
    CASE(wraps_in_target);
    CASE(wraps_in_file);
    CASE(freed);
    return MPI_Finalize();
}

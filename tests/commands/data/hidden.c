/* Programs that finish with full buffering, and hang without it. With the argument "right" the
 * calls come in an order that needs no buffering. A finding must show a line marked "blamed". */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_RUN = 20000 };

static int rank, right, value, *cell;
static MPI_Comm comm = MPI_COMM_WORLD;
static MPI_Win win;
static MPI_File file;

static void send_to(int peer, int tag)
{
    MPI_Send(&rank, 1, MPI_INT, peer, tag, comm); // blamed
}

static void receive_from(int peer, int tag)
{
    int got;
    MPI_Recv(&got, 1, MPI_INT, peer, tag, comm, MPI_STATUS_IGNORE);
}

/* Rank 0 sends before its step, and rank 1 receives after its own, which needs rank 0's. */
static void around(void (*step)(void))
{
    if (rank == 0 && !right)
        send_to(1, 0);
    step();
    if (rank == 0 && right)
        send_to(1, 0);
    if (rank == 1)
        receive_from(0, 0);
}

static void epoch_with(int origin)
{
    MPI_Group world, other;
    MPI_Comm_group(comm, &world);
    MPI_Group_incl(world, 1, (int[]){1 - rank}, &other);
    if (rank == origin) {
        MPI_Win_start(other, 0, win);
        MPI_Win_complete(win);
    } else {
        MPI_Win_post(other, 0, win);
        MPI_Win_wait(win);
    }
    MPI_Group_free(&world);
    MPI_Group_free(&other);
}

static void post_step(void)
{
    epoch_with(1);
}

static void complete_step(void)
{
    epoch_with(0);
}

static void fence_step(void)
{
    MPI_Win_fence(0, win);
}

static void atomic_step(void)
{
    MPI_Win_lock_all(0, win);
    if (rank == 0)
        MPI_Accumulate((int[]){1}, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_SUM, win);
    for (int seen = rank == 0; !seen; MPI_Win_flush(1, win))
        MPI_Fetch_and_op(NULL, &seen, MPI_INT, 1, 0, MPI_NO_OP, win);
    MPI_Win_unlock_all(win);
}

static void get_step(void)
{
    int seen = rank == 0;
    do {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
        if (rank == 0)
            MPI_Put(&seen, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        else
            MPI_Get(&seen, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        MPI_Win_unlock(1, win);
    } while (!seen);
}

static void sync_step(void)
{
    MPI_Win_lock_all(0, win);
    if (rank == 0)
        MPI_Accumulate((int[]){1}, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_REPLACE, win);
    while (rank == 1 && !*(volatile int *)cell)
        MPI_Win_sync(win);
    MPI_Win_unlock_all(win);
}

static void ordered_step(void)
{
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
}

static void write_all_step(void)
{
    MPI_File_write_at_all(file, rank * sizeof rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
}

static void pointer_step(void)
{
    if (rank == 0)
        MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    for (MPI_Offset at = 0; rank == 1 && at == 0;)
        MPI_File_get_position_shared(file, &at);
}

static void file_size(void)
{
    MPI_File_set_atomicity(file, 1);
    if (rank == 0 && !right)
        send_to(1, 0);
    if (rank == 0)
        MPI_File_write_at(file, 0, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    if (rank == 0 && right)
        send_to(1, 0);
    for (MPI_Offset size = 0; rank == 1 && size == 0;)
        MPI_File_get_size(file, &size);
    if (rank == 1)
        receive_from(0, 0);
}

static void lookup_step(void)
{
    char port[MPI_MAX_PORT_NAME] = "port";
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    if (rank == 0)
        MPI_Publish_name("service", MPI_INFO_NULL, port);
    while (rank == 1 && MPI_Lookup_name("service", MPI_INFO_NULL, port) != MPI_SUCCESS)
        continue;
}

static void shared_flag(void)
{
    volatile int *flag;
    MPI_Win shared;
    MPI_Win_allocate_shared(sizeof *flag, 1, MPI_INFO_NULL, comm, &flag, &shared);
    MPI_Win_shared_query(shared, 0, (MPI_Aint[1]){0}, (int[1]){0}, &flag);
    *flag = 0;
    MPI_Barrier(comm);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, shared);
    if (rank == 0) {
        if (!right)
            send_to(1, 0);
        *flag = 1;
        MPI_Win_sync(shared);
        if (right)
            send_to(1, 0);
    } else {
        while (!*flag)
            MPI_Win_sync(shared);
        receive_from(0, 0);
    }
    MPI_Win_unlock_all(shared);
    MPI_Win_free(&shared);
}

static void unflushed_flag(void)
{
    MPI_Win_lock_all(0, win);
    if (rank == 0) {
        MPI_Accumulate((int[]){1}, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_SUM, win);
        if (right)
            MPI_Win_flush(1, win);
        receive_from(1, 0);
    } else {
        for (value = 0; !value; MPI_Win_flush(1, win)) // blamed
            MPI_Fetch_and_op(NULL, &value, MPI_INT, 1, 0, MPI_NO_OP, win);
        send_to(0, 0);
    }
    MPI_Win_unlock_all(win);
}

/* The owner gets its own lock first, unless it is late. */
static void all_locks(void)
{
    if (rank == 0 && right)
        receive_from(1, 0);
    if (rank == 0) {
        MPI_Win_lock_all(0, win);
        if (!right)
            receive_from(1, 0);
        MPI_Win_unlock_all(win);
    } else {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win); // blamed
        MPI_Win_unlock(1, win);
        send_to(0, 0);
    }
}

static void partition_step(void)
{
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(&value, 1, 1, MPI_INT, 1, 5, comm, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(&value, 1, 1, MPI_INT, 0, 5, comm, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0)
        MPI_Pready(0, request);
    for (int arrived = rank == 0; !arrived;)
        MPI_Parrived(request, 0, &arrived);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

static void poll_step(void)
{
    FILE *log = fopen("steps.log", "a");
    fprintf(log, "step\n");
    fclose(log);
    if (rank == 0)
        MPI_Send(&rank, 1, MPI_INT, 1, 5, comm);
    for (int found = rank == 0; !found;)
        MPI_Iprobe(MPI_ANY_SOURCE, 5, comm, &found, MPI_STATUS_IGNORE);
    if (rank == 1)
        receive_from(0, 5);
}

static void cancel_step(void)
{
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 9, comm, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm other;
    MPI_Comm_dup(comm, &other);
    MPI_Comm_free(&other);
}

/* Each of ranks 0 and 1 is long busy with a third, so no cycle shows while the send is young. */
static void busy_step(void)
{
    for (int i = 0; i < LONG_RUN; i++)
        MPI_Sendrecv_replace(&value, 1, MPI_INT, rank ^ 2, 4, rank ^ 2, 4, comm, MPI_STATUS_IGNORE);
    if (rank == 0)
        MPI_Ssend(&rank, 1, MPI_INT, 1, 5, comm);
    if (rank == 1)
        receive_from(MPI_ANY_SOURCE, 5);
}

static void held_lock(void)
{
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Barrier(comm);
    if (rank == 0 && !right)
        send_to(1, 0);
    if (rank == 1)
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
    MPI_Win_unlock(0, win);
    if (rank == 0 && right)
        send_to(1, 0);
    if (rank == 1)
        receive_from(0, 0);
}

/* Rank 1 may hold the lock on rank 0 while it waits for its own. */
static void lock_order(void)
{
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    MPI_Barrier(comm);
    if (rank == 1) {
        MPI_Win_lock_all(0, win); // blamed
        MPI_Win_unlock_all(win);
        return;
    }
    if (right)
        MPI_Win_unlock(1, win);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Win_unlock(0, win);
    if (!right)
        MPI_Win_unlock(1, win);
}

static void matched_probe(void)
{
    MPI_Message message;
    if (rank == 0)
        send_to(1, 0);
    for (int found = rank == 0; !found;)
        MPI_Improbe(0, 0, comm, &found, &message, MPI_STATUS_IGNORE);
    if (!right)
        MPI_Barrier(comm);
    if (rank == 1)
        MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    if (right)
        MPI_Barrier(comm);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*step)(void), (*whole)(void);
    } cases[] = {
        {"post", post_step},
        {"complete", complete_step},
        {"fence", fence_step},
        {"atomic", atomic_step},
        {"get", get_step},
        {"sync", sync_step},
        {"ordered", ordered_step},
        {"write_all", write_all_step},
        {"pointer", pointer_step},
        {"partition", partition_step},
        {"poll", poll_step},
        {"cancel", cancel_step},
        {"busy", busy_step},
        {"lock", NULL, held_lock},
        {"order", NULL, lock_order},
        {"improbe", NULL, matched_probe},
        {"lookup", lookup_step},
        {"size", NULL, file_size},
        {"shared", NULL, shared_flag},
        {"unflushed", NULL, unflushed_flag},
        {"lock_all", NULL, all_locks},
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(comm, &rank);
    right = argc > 2;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, comm, &cell, &win);
    *cell = 0;
    MPI_File_open(comm, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Barrier(comm);
    size_t i = 0;
    while (strcmp(cases[i].name, argv[1]) != 0)
        i++;
    if (cases[i].step)
        around(cases[i].step);
    else
        cases[i].whole();
    MPI_File_close(&file);
    MPI_Win_free(&win);
    MPI_Finalize();
}

/* Calls whose waits and costs a schedule of version 1 fixes. The times show any change. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

static int rank;
static double data[2][20000];

static void show(const char *what)
{
    printf("%d %s %.9f\n", rank, what, MPI_Wtime());
    usleep(100 * rank);
}

static void race(MPI_Comm comm)
{
    MPI_Status status;
    if (rank > 0)
        MPI_Send(NULL, 0, MPI_INT, 0, 5, comm);
    for (int i = 0; rank == 0 && i < 3; i++) {
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 5, comm, &status);
        printf("from %d\n", status.MPI_SOURCE);
    }
}

static void join_halves(MPI_Comm world)
{
    MPI_Comm half, both;
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm_split(world, rank / 2, 0, &half);
    MPI_Intercomm_create(half, 0, world, rank < 2 ? 2 : 0, 0, &both);
    show("intercommunicator");
    MPI_Comm_free(&both);
    if (rank == 0)
        MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, world);
    (rank < 2 ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, half, &both);
    show("connection");
    MPI_Comm_disconnect(&both);
    if (rank == 0)
        MPI_Close_port(port);
    MPI_Comm_free(&half);
}

static void probe(MPI_Comm world)
{
    MPI_Message message;
    if (rank % 2) {
        MPI_Ssend(data[0], 100, MPI_DOUBLE, rank - 1, 0, world);
    } else {
        MPI_Mprobe(rank + 1, 0, world, &message, MPI_STATUS_IGNORE);
        usleep(1000);
        MPI_Mrecv(data[1], 100, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    }
    show("matched probe");
}

static void write_in_halves(MPI_Comm world)
{
    MPI_File file;
    MPI_File_open(world, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at_all_begin(file, 8 * rank, data[0], 1, MPI_DOUBLE);
    show("begun");
    MPI_File_write_at_all_end(file, data[0], MPI_STATUS_IGNORE);
    show("ended");
    MPI_File_close(&file);
}

static void count(MPI_Comm world)
{
    int *cell, one = 1, first, old;
    MPI_Win win;
    MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, world, &cell, &win);
    *cell = 0;
    MPI_Barrier(world);
    MPI_Win_lock_all(0, win);
    show("locked");
    MPI_Fetch_and_op(&one, &first, MPI_INT, 0, 0, MPI_SUM, win);
    do {
        MPI_Fetch_and_op(NULL, &old, MPI_INT, 0, 0, MPI_NO_OP, win);
        MPI_Win_flush(0, win);
    } while (old < 4);
    MPI_Win_unlock_all(win);
    show("counted");
    MPI_Win_free(&win);
}

static void poll_for_long(MPI_Comm world)
{
    volatile int *flag;
    MPI_Win win;
    MPI_Win_allocate(sizeof *flag, 1, MPI_INFO_NULL, world, &flag, &win);
    *flag = 0;
    MPI_Barrier(world);
    MPI_Win_lock_all(0, win);
    if (rank == 1) {
        sleep(2);
        MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    }
    while (rank == 0 && !*flag)
        MPI_Win_sync(win);
    MPI_Win_unlock_all(win);
    show("polled");
    MPI_Win_free(&win);
}

static void reduce(MPI_Comm world)
{
    MPI_Allreduce(data[0], data[1], 20000, MPI_DOUBLE, MPI_SUM, world);
    MPI_Alltoall(data[0], 5000, MPI_DOUBLE, data[1], 5000, MPI_DOUBLE, world);
    show("collectives");
}

int main(int argc, char **argv)
{
    void (*const steps[])(MPI_Comm) = {join_halves, probe,         write_in_halves,
                                       count,       poll_for_long, reduce};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        steps[i](MPI_COMM_WORLD);
        race(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}

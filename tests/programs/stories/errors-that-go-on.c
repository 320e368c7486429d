// ranks: 3
// expect: collective-type-mismatch, collective-count-mismatch, collective-op-mismatch, collective-argument-mismatch, message-type-mismatch, buffers-overlap, rma-type-mismatch, etype-mismatch, communicator-not-ready, communicator-set-up-early
// MPICH and Open MPI carry on after each of these, so one run lists all, and the data arrives.
#include <mpi.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

static int rank;

static void show(const char *what, const int *values, int count)
{
    printf("%s on %d:", what, rank);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    puts("");
}

static void equal_bytes(void)
{
    int mine = rank + 1, all[3] = {0}, sum = 0;
    MPI_Gather(&mine, sizeof mine, MPI_CHAR, all, 1, MPI_INT, 0, WORLD);
    MPI_Bcast(all, 3, rank ? MPI_FLOAT : MPI_INT, 0, WORLD);
    show("bytes", all, 3);
    MPI_Allreduce(&mine, &sum, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD);

    int words[4] = {rank, 7, 8, -1};
    if (rank == 0)
        MPI_Send(words, 3, MPI_INT, 1, 0, WORLD);
    if (rank == 1)
        MPI_Recv(words, 2, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    show("message", words, 4);
}

static void longer_receives(void)
{
    int mine[3] = {rank + 1, rank + 11, rank + 21}, all[6] = {-1, -1, -1, -1, -1, -1};
    int twos[3] = {2, 2, 2}, ones[3] = {1, 1, 1}, places[3] = {4, 2, 0};
    MPI_Gather(mine, rank == 1 ? 1 : 2, MPI_INT, all, 2, MPI_INT, 0, WORLD);
    show("gather", all, 6);
    MPI_Allgatherv(mine + 2, 1, MPI_INT, all, twos, places, MPI_INT, WORLD);
    show("allgatherv", all, 6);
    MPI_Scatter(mine, 1, MPI_INT, all, 2, MPI_INT, 2, WORLD);
    show("scatter", all, 2);
    MPI_Scatterv(mine, ones, (int[]){2, 1, 0}, MPI_INT, all, 2, MPI_INT, 1, WORLD);
    show("scatterv", all, 2);
}

static void one_buffer(void)
{
    int value = rank, *slot;
    MPI_Sendrecv(&value, 1, MPI_INT, (rank + 1) % 3, 0, &value, 1, MPI_INT, (rank + 2) % 3, 0,
                 WORLD, MPI_STATUS_IGNORE);
    show("sendrecv", &value, 1);
    MPI_Win win;
    MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &slot, &win);
    slot[0] = 40;
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(&value, &value, MPI_INT, rank, 0, MPI_SUM, win);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % 3, 1, 1, MPI_FLOAT, win);
    MPI_Win_fence(0, win);
    show("window", (int[]){value, slot[0], slot[1]}, 3);
    MPI_Win_free(&win);
}

static void file_types(void)
{
    MPI_File file;
    int back = -1;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_FLOAT, MPI_FLOAT, "native", MPI_INFO_NULL);
    MPI_File_write_at(file, rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, rank, &back, 1, MPI_INT, MPI_STATUS_IGNORE);
    show("file", &back, 1);
    MPI_File_close(&file);
}

static void communicators(void)
{
    MPI_Comm copy, ring;
    MPI_Request request;
    int size, length;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_idup(WORLD, &copy, &request);
    MPI_Comm_set_name(copy, "early");
    MPI_Comm_size(copy, &size);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_get_name(copy, name, &length);
    MPI_Cart_create(copy, 1, &size, (int[]){rank == 0}, 0, &ring);
    show(name, &size, 1);
    MPI_Comm_free(&ring);
    MPI_Comm_free(&copy);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    equal_bytes();
    longer_receives();
    one_buffer();
    file_types();
    communicators();
    return MPI_Finalize();
}

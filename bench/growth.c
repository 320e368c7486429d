/* Workloads whose cost should grow no faster than their size.
 * Usage: growth WORKLOAD SIZE */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size;

/* A transpose of `cells` doubles, with a pending receive for each column. */
static long columns(int cells)
{
    int n = 1;
    while (n * n < cells)
        n++;
    double *in = calloc(n, n * sizeof *in), *out = calloc(n, n * sizeof *out);
    MPI_Request *requests = calloc(n, sizeof(MPI_Request));
    MPI_Datatype column;
    MPI_Type_vector(n, 1, n, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < n; i++)
        MPI_Irecv(in + i, 1, column, 1 - rank, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < n; i++) {
        out[(size_t)i * n] = i;
        MPI_Send(out + (size_t)i * n, n, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
    }
    MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&column);
    long sum = (long)in[n - 1];
    free(in), free(out), free(requests);
    return sum;
}

/* Rank 0 drains each sender in turn, so the others could run ahead. */
static long fan_in(int rounds, int bytes)
{
    char *data = calloc(bytes, 1);
    long sum = 0;
    for (int i = 0; rank > 0 && i < rounds; i++) {
        data[0] = (char)(i % 100);
        MPI_Send(data, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
    for (int sender = 1; rank == 0 && sender < size; sender++) {
        for (int i = 0; i < rounds; i++) {
            MPI_Recv(data, bytes, MPI_CHAR, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            sum += data[0];
        }
    }
    free(data);
    return sum;
}

static long fan_in_large(int rounds)
{
    return fan_in(rounds, 1 << 20);
}

static long fan_in_small(int rounds)
{
    return fan_in(rounds, 1 << 10);
}

/* Each rank has an int for each of the next `partners`. */
static long alltoallv(int partners)
{
    int *table = calloc(5 * (size_t)size, sizeof *table);
    int *sent = table, *received = sent + size, *places = received + size;
    int *out = places + size, *in = out + size;
    for (int i = 0; i < size; i++) {
        sent[(rank + i) % size] = received[(rank + size - i) % size] = i < partners;
        places[i] = out[i] = i;
    }
    for (int round = 0; round < 3; round++)
        MPI_Alltoallv(out, sent, places, MPI_INT, in, received, places, MPI_INT, MPI_COMM_WORLD);
    long sum = in[size - 1];
    free(table);
    return sum;
}

static long *open_window(int cells, MPI_Win *win)
{
    long *base;
    MPI_Win_allocate(cells * (MPI_Aint)sizeof *base, sizeof *base, MPI_INFO_NULL, MPI_COMM_WORLD,
                     &base, win);
    memset(base, 0, cells * sizeof *base);
    MPI_Barrier(MPI_COMM_WORLD);
    return base;
}

/* Each of many small writes is flushed, and then gets read them all. */
static long get_over_writes(int count)
{
    MPI_Win win;
    open_window(count, &win);
    long *all = calloc(count, sizeof *all);
    MPI_Win_lock_all(0, win);
    for (long i = 0; rank == 0 && i < count; i++) {
        MPI_Put(&i, 1, MPI_LONG, 1, i, 1, MPI_LONG, win);
        MPI_Win_flush(1, win);
    }
    for (int round = 0; rank == 0 && round < 20; round++) {
        MPI_Get(all, count, MPI_LONG, 1, 0, count, MPI_LONG, win);
        MPI_Win_flush(1, win);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    long sum = all[count - 1];
    free(all);
    return sum;
}

/* One epoch of puts, each from a buffer of its own, `step` cells after the last. */
static long puts_from(int count, int step, int stride)
{
    MPI_Win win;
    long *cells = open_window(count, &win), *values = calloc(count, step * sizeof *values);
    MPI_Win_fence(0, win);
    for (long i = 0; rank == 1 && i < count; i++) {
        long at = i * stride % count;
        values[at * step] = at;
        MPI_Put(&values[at * step], 1, MPI_LONG, 0, at, 1, MPI_LONG, win);
    }
    MPI_Win_fence(0, win);
    long sum = cells[count - 1];
    MPI_Win_free(&win);
    free(values);
    return sum;
}

static long puts_adjacent(int count)
{
    return puts_from(count, 1, 1);
}

static long puts_strided(int count)
{
    return puts_from(count, 3, 1);
}

static long puts_scattered(int count)
{
    return puts_from(count, 3, 7919);
}

/* Communicators are disconnected while requests on another are pending. */
static long disconnect(int count)
{
    int *values = calloc(count, sizeof *values);
    MPI_Request *requests = calloc(count, sizeof(MPI_Request));
    MPI_Comm comm;
    for (int i = 0; i < count; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < count / 10; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Comm_disconnect(&comm);
    }
    for (int i = 0; i < count; i++)
        MPI_Send(&i, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    long sum = values[count - 1];
    free(values), free(requests);
    return sum;
}

/* One disconnect ends many sends whose requests were freed. */
static long disconnect_freed(int count)
{
    int *values = calloc(count, sizeof *values);
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int i = 0; rank == 1 && i < count; i++) {
        MPI_Request request;
        values[i] = i;
        MPI_Isend(&values[i], 1, MPI_INT, 0, 0, comm, &request);
        MPI_Request_free(&request);
    }
    for (int i = 0; rank == 0 && i < count; i++)
        MPI_Recv(&values[i], 1, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&comm);
    long sum = values[count - 1];
    free(values);
    return sum;
}

/* Keys are removed from the front, as the program finds them there. */
static long info_keys(int count)
{
    MPI_Info info;
    char key[MPI_MAX_INFO_KEY + 1];
    long sum = 0;
    MPI_Info_create(&info);
    for (int i = 0; i < count; i++) {
        snprintf(key, sizeof key, "key%d", i);
        MPI_Info_set(info, key, "value");
    }
    for (int i = 0; i < count; i++) {
        MPI_Info_get_nthkey(info, 0, key);
        MPI_Info_delete(info, key);
        sum += (long)strlen(key);
    }
    MPI_Info_free(&info);
    return sum;
}

static const struct {
    const char *name;
    long (*run)(int size);
} workloads[] = {
    {"columns", columns},
    {"fan-in-1MiB", fan_in_large},
    {"fan-in-1KiB", fan_in_small},
    {"alltoallv", alltoallv},
    {"get-over-writes", get_over_writes},
    {"puts-adjacent", puts_adjacent},
    {"puts-strided", puts_strided},
    {"puts-scattered", puts_scattered},
    {"disconnect", disconnect},
    {"disconnect-freed", disconnect_freed},
    {"info-keys", info_keys},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        long sum = workloads[i].run((int)strtol(argv[2], NULL, 10));
        if (rank == 0)
            printf("checksum %ld\n", sum);
        return MPI_Finalize();
    }
    return EXIT_FAILURE;
}

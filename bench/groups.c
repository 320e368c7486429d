/* groups.c: irregular collectives and one-sided calls. Usage: groups WORKLOAD ROUNDS COUNT */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct job {
    int rank, size, count;
    int *out, *in; /* `count` for each rank; `in` is the window */
    int *counts, *places, *offsets;
    MPI_Datatype *types, strided;
    MPI_Win win;
};

static int right_of(const struct job *job)
{
    return (job->rank + 1) % job->size;
}

static void allgatherv(struct job *job)
{
    MPI_Allgatherv(job->out, job->count, MPI_INT, job->in, job->counts, job->places, MPI_INT,
                   MPI_COMM_WORLD);
}

static void alltoallv(struct job *job)
{
    MPI_Alltoallv(job->out, job->counts, job->places, MPI_INT, job->in, job->counts, job->places,
                  MPI_INT, MPI_COMM_WORLD);
}

static void alltoallw(struct job *job)
{
    MPI_Alltoallw(job->out, job->counts, job->offsets, job->types, job->in, job->counts,
                  job->offsets, job->types, MPI_COMM_WORLD);
}

static void gatherv(struct job *job)
{
    MPI_Gatherv(job->out, job->count, MPI_INT, job->in, job->counts, job->places, MPI_INT, 0,
                MPI_COMM_WORLD);
}

static void bcast(struct job *job)
{
    MPI_Bcast(job->rank == 0 ? job->out : job->in, job->count, MPI_INT, 0, MPI_COMM_WORLD);
}

static void allreduce(struct job *job)
{
    MPI_Allreduce(job->out, job->in, job->count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void put_block(struct job *job)
{
    MPI_Put(job->out, job->count, MPI_INT, right_of(job), 0, job->count, MPI_INT, job->win);
    MPI_Win_fence(0, job->win);
}

static void put_each(struct job *job)
{
    for (int i = 0; i < job->count; i++)
        MPI_Put(job->out + i, 1, MPI_INT, right_of(job), i, 1, MPI_INT, job->win);
    MPI_Win_fence(0, job->win);
}

static void put_strided(struct job *job)
{
    MPI_Put(job->out, job->count, MPI_INT, right_of(job), 0, 1, job->strided, job->win);
    MPI_Win_fence(0, job->win);
}

static void accumulate_each(struct job *job)
{
    for (int i = 0; i < job->count; i++)
        MPI_Accumulate(job->out + i, 1, MPI_INT, 0, i, 1, MPI_INT, MPI_SUM, job->win);
    MPI_Win_fence(0, job->win);
}

static void lock_counter(struct job *job)
{
    int old;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, job->win);
    MPI_Fetch_and_op(job->out, &old, MPI_INT, 0, 0, MPI_SUM, job->win);
    MPI_Win_unlock(0, job->win);
}

enum synchronisation { NO_WINDOW, FENCES, LOCKS };

static const struct workload {
    const char *name;
    void (*round)(struct job *job);
    enum synchronisation synchronisation;
} workloads[] = {
    {"allgatherv", allgatherv, NO_WINDOW}, {"alltoallv", alltoallv, NO_WINDOW},
    {"alltoallw", alltoallw, NO_WINDOW},   {"gatherv", gatherv, NO_WINDOW},
    {"bcast", bcast, NO_WINDOW},           {"allreduce", allreduce, NO_WINDOW},
    {"put-block", put_block, FENCES},      {"put-each", put_each, FENCES},
    {"put-strided", put_strided, FENCES},  {"accumulate-each", accumulate_each, FENCES},
    {"lock-counter", lock_counter, LOCKS},
};

static void prepare(struct job *job)
{
    size_t total = (size_t)job->count * job->size;
    job->out = malloc(total * sizeof(int));
    job->in = calloc(total, sizeof(int));
    job->counts = malloc(3 * sizeof(int) * job->size);
    job->places = job->counts + job->size;
    job->offsets = job->places + job->size;
    job->types = malloc(job->size * sizeof(MPI_Datatype));
    for (size_t i = 0; i < total; i++)
        job->out[i] = 1 + (int)(i + job->rank) % 7;
    for (int i = 0; i < job->size; i++) {
        job->counts[i] = job->count;
        job->places[i] = (job->size - 1 - i) * job->count;
        job->offsets[i] = job->places[i] * (int)sizeof(int);
        job->types[i] = MPI_INT;
    }
    MPI_Type_vector(job->count, 1, 2, MPI_INT, &job->strided);
    MPI_Type_commit(&job->strided);
}

static void run(struct job *job, const struct workload *workload, int rounds)
{
    MPI_Aint total = (MPI_Aint)job->count * job->size;
    if (workload->synchronisation != NO_WINDOW)
        MPI_Win_create(job->in, total * (MPI_Aint)sizeof(int), sizeof(int), MPI_INFO_NULL,
                       MPI_COMM_WORLD, &job->win);
    if (workload->synchronisation == FENCES)
        MPI_Win_fence(0, job->win);
    for (int i = 0; i < rounds; i++)
        workload->round(job);
    if (workload->synchronisation != NO_WINDOW)
        MPI_Win_free(&job->win);

    long mine = 0;
    long checksum = 0;
    for (MPI_Aint i = 0; i < total; i++)
        mine += job->in[i] * (1 + i % 5);
    MPI_Reduce(&mine, &checksum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (job->rank == 0)
        printf("checksum %ld\n", checksum);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc != 4)
        MPI_Abort(MPI_COMM_WORLD, 2);
    struct job job = {.count = atoi(argv[3])};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    prepare(&job);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(argv[1], workloads[i].name) == 0)
            run(&job, &workloads[i], atoi(argv[2]));
    MPI_Type_free(&job.strided);
    free(job.out);
    free(job.in);
    free(job.counts);
    free(job.types);
    MPI_Finalize();
}

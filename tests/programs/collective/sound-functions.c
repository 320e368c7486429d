// ranks: 5
// expect: clean
/* Correct reduction functions that are easy to take for faulty ones. */
#include <assert.h>
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 7 };
static int rank, size, calls;

#define REDUCTION(name, type)                                                                      \
    static void name##_one(const type *a, type *b);                                                \
    static void name(void *from, void *into, int *length, MPI_Datatype *datatype)                  \
    {                                                                                              \
        for (int i = 0; i < *length; i++)                                                          \
            name##_one((const type *)from + i, (typeof(type) *)into + i);                          \
    }                                                                                              \
    static void name##_one(const type *a, type *b)

/* Its terms nearly cancel. */
REDUCTION(add, float)
{
    *b += *a;
}

struct compensated {
    double sum, error;
};

REDUCTION(add_exactly, struct compensated)
{
    double sum = a->sum + b->sum, part = sum - a->sum;
    b->error += a->error + (a->sum - (sum - part)) + (b->sum - part);
    b->sum = sum;
}

struct padded {
    char flag;
    double sum;
    short most;
};

REDUCTION(merge, struct padded)
{
    struct padded merged;
    merged.flag = (char)(a->flag | b->flag);
    merged.sum = a->sum + b->sum;
    merged.most = (short)(a->most > b->most ? a->most : b->most);
    *b = merged;
}

REDUCTION(merge_in_place, struct padded)
{
    b->flag = (char)(b->flag | a->flag);
    b->sum += a->sum;
}

REDUCTION(keep_first, int)
{
    *b = *a;
}

REDUCTION(count_calls, int)
{
    calls++;
    printf("adding %d\n", *a);
    fflush(stdout);
    *b += *a;
}

/* It fails after as many calls as the reduction needs. */
REDUCTION(ration_calls, int)
{
    static int left = 2 * 4;
    left--;
    assert(left >= 0);
    *b += *a;
}

struct list {
    int length, items[4];
};

/* What it leaves past the new length depends on the order. */
REDUCTION(intersect, struct list)
{
    int length = 0;
    for (int i = 0; i < b->length; i++)
        for (int j = 0; j < a->length; j++)
            if (b->items[i] == a->items[j])
                b->items[length++] = b->items[i];
    b->length = length;
}

static void reduce(MPI_User_function *function, int commutes, const void *own, int count,
                   MPI_Datatype type)
{
    struct padded result[COUNT];
    MPI_Op op;
    MPI_Op_create(function, commutes, &op);
    MPI_Reduce(own, result, count, type, op, 0, MPI_COMM_WORLD);
    MPI_Op_free(&op);
}

static void reduce_records(MPI_User_function *function, const void *own, MPI_Datatype type)
{
    MPI_Type_commit(&type);
    reduce(function, 1, own, COUNT, type);
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    float terms[COUNT];
    struct compensated sums[COUNT];
    struct padded records[COUNT];
    memset(records, 37 * rank, sizeof records);
    for (int i = 0; i < COUNT; i++) {
        terms[i] = (rank == 0 ? -4e6F : 1e6F) + 0.37F * (float)(rank + i);
        sums[i] = (struct compensated){1.0 / (3 + rank + i), 0};
        records[i].flag = (char)(1 << rank);
        records[i].sum = 0.1 * (rank + i);
        records[i].most = (short)(rank * i % 3);
    }
    reduce(add, 1, terms, COUNT, MPI_FLOAT);

    MPI_Datatype type;
    MPI_Type_contiguous(2, MPI_DOUBLE, &type);
    reduce_records(add_exactly, sums, type);
    MPI_Type_create_struct(3, (int[]){1, 1, 1},
                           (MPI_Aint[]){offsetof(struct padded, flag), offsetof(struct padded, sum),
                                        offsetof(struct padded, most)},
                           (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_SHORT}, &type);
    reduce_records(merge, records, type);
    MPI_Type_contiguous(sizeof *records, MPI_BYTE, &type);
    reduce_records(merge, records, type);
    MPI_Type_contiguous(sizeof *records, MPI_BYTE, &type);
    reduce_records(merge_in_place, records, type);

    struct list lists[COUNT];
    for (int i = 0; i < COUNT; i++)
        lists[i] = (struct list){4, {rank, 10 + rank / 2, 20 + rank * i, 30 + rank % 2}};
    MPI_Type_contiguous(sizeof *lists / sizeof(int), MPI_INT, &type);
    reduce_records(intersect, lists, type);
    MPI_Type_contiguous(sizeof *lists, MPI_BYTE, &type);
    reduce_records(intersect, lists, type);

    int own[2] = {rank, rank};
    reduce(keep_first, 0, own, 2, MPI_INT);
    reduce(count_calls, 1, own, 1, MPI_INT);
    assert(calls == (rank == 0 ? size - 1 : 0));
    reduce(ration_calls, 1, own, 2, MPI_INT);
    MPI_Finalize();
}

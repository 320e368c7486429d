// ranks: 3
// expect: clean
// Packing, external32, counts of partial messages, and reductions on all sorts of types.
#include <assert.h>
#include <complex.h>
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct item {
    short tag;
    long value;
};

static MPI_Datatype item_type(void)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offsetof(struct item, value)},
                           (MPI_Datatype[]){MPI_SHORT, MPI_LONG}, &type);
    MPI_Type_commit(&type);
    return type;
}

static void packing(MPI_Datatype type)
{
    struct item items[2] = {{1, -2}, {3, 4}}, back[2] = {0};
    char packed[20];
    int end = 0, at = 0;
    MPI_Pack(items, 2, type, packed, sizeof packed, &end, MPI_COMM_SELF);
    MPI_Unpack(packed, end, &at, &back[1], 1, type, MPI_COMM_SELF);
    assert(end == 20 && at == 10 && back[1].tag == 1 && back[1].value == -2);

    MPI_Aint size = 0, position = 0;
    long double real = -1.5L, real_back;
    unsigned char external[22];
    MPI_Pack_external("external32", items, 1, type, external, sizeof external, &size);
    MPI_Pack_external("external32", &real, 1, MPI_LONG_DOUBLE, external, sizeof external, &size);
    assert(size == 22 && memcmp(external, "\0\1\xff\xff\xff\xfe\xbf\xff\x80\0", 10) == 0);
    MPI_Unpack_external("external32", external, size, &position, back, 1, type);
    MPI_Unpack_external("external32", external, size, &position, &real_back, 1, MPI_LONG_DOUBLE);
    assert(back[0].value == -2 && real_back == real);
}

static void partial_message(MPI_Datatype type)
{
    short tag = 9;
    struct item items[2] = {{0, 7}};
    MPI_Status status;
    int count, elements;
    MPI_Sendrecv(&tag, 1, MPI_SHORT, 0, 0, items, 2, type, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_count(&status, type, &count);
    MPI_Get_elements(&status, type, &elements);
    assert(count == MPI_UNDEFINED && elements == 1 && items[0].tag == 9 && items[0].value == 7);

    MPI_Status_set_elements(&status, type, 5);
    MPI_Get_count(&status, MPI_BYTE, &count);
    assert(count == 22);
    MPI_Status_set_cancelled(&status, 1);
    MPI_Test_cancelled(&status, &count);
    assert(count);
}

#define EXPECT_REDUCTION(ctype, type, op, in, inout, result)                                       \
    do {                                                                                           \
        ctype left = in, right = inout;                                                            \
        MPI_Reduce_local(&left, &right, 1, type, op);                                              \
        assert(right == (result));                                                                 \
    } while (0)

static void predefined_operations(void)
{
    EXPECT_REDUCTION(int, MPI_INT, MPI_SUM, INT32_MAX, 1, INT32_MIN);
    EXPECT_REDUCTION(uint16_t, MPI_UINT16_T, MPI_PROD, 65535, 65535, 1);
    EXPECT_REDUCTION(unsigned, MPI_UNSIGNED, MPI_MAX, -1U, 1, -1U);
    EXPECT_REDUCTION(signed char, MPI_SIGNED_CHAR, MPI_MIN, -1, 1, -1);
    EXPECT_REDUCTION(long, MPI_LONG, MPI_LXOR, 4, 2, 0);
    EXPECT_REDUCTION(long, MPI_LONG, MPI_LAND, 4, 2, 1);
    EXPECT_REDUCTION(short, MPI_SHORT, MPI_BAND, 6, 3, 2);
    EXPECT_REDUCTION(unsigned char, MPI_BYTE, MPI_BXOR, 6, 3, 5);
    EXPECT_REDUCTION(_Bool, MPI_C_BOOL, MPI_LOR, 1, 0, 1);
    EXPECT_REDUCTION(long double, MPI_LONG_DOUBLE, MPI_SUM, 1, 0x1p-60L, 1 + 0x1p-60L);
    EXPECT_REDUCTION(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD, 1 + 2 * I, 3 + I, 1 + 7 * I);

    struct item left[2] = {{5, 8}, {2, 1}}, right[2] = {{5, 9}, {1, 6}};
    MPI_Datatype pair;
    MPI_Type_get_value_index(MPI_SHORT, MPI_LONG, &pair);
    MPI_Reduce_local(left, right, 2, pair, MPI_MINLOC);
    assert(right[0].value == 8 && right[1].tag == 1 && right[1].value == 6);
}

static void append_digits(void *in, void *inout, int *count, MPI_Datatype *type)
{
    const struct item *head = in;
    struct item *tail = inout;
    int size;
    MPI_Type_size(*type, &size);
    assert(size == 10);
    for (int i = 0; i < *count; i++)
        tail[i] =
            (struct item){head[i].tag * tail[i].tag, head[i].value * tail[i].tag + tail[i].value};
}

/* It does not commute, and both it and its datatype are freed while it is in use. */
static void user_operation(MPI_Datatype type, int rank)
{
    struct item mine[2] = {{10, rank + 1}, {10, 9 - rank}}, all[2];
    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(append_digits, 0, &op);
    MPI_Iallreduce(mine, all, 2, type, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(all[0].value == 123 && all[1].value == 987);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Datatype type = item_type();
    packing(type);
    partial_message(type);
    predefined_operations();
    user_operation(type, rank);
    MPI_Finalize();
}

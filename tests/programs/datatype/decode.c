// ranks: 1
// expect: clean
// Every constructor gives its arguments back, in both forms, and bounds follow the standard.
#include <assert.h>
#include <mpi.h>
#include <string.h>

#define LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define INTS(...) LIST(int, __VA_ARGS__)
#define WIDE(...) LIST(MPI_Count, __VA_ARGS__)
#define NONE NULL, 0

static MPI_Datatype type;

/* `wide` is the addresses, or the large counts if the type was made with those. */
static void expect(int combiner, const int *ints, int int_count, const MPI_Count *wide,
                   int wide_count)
{
    MPI_Count integers, addresses, counts, types, count_values[16];
    MPI_Aint address_values[16];
    MPI_Datatype olds[2];
    int found, int_values[16];
    MPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &found);
    assert(found == combiner && integers == int_count && addresses + counts == wide_count);
    MPI_Type_get_contents_c(type, 16, 16, 16, 2, int_values, address_values, count_values, olds);
    for (int i = 0; i < int_count; i++)
        assert(int_values[i] == ints[i]);
    for (int i = 0; i < wide_count; i++)
        assert((counts ? count_values[i] : address_values[i]) == wide[i]);
    if (types == 0)
        return;
    assert(olds[0] == MPI_INT);
    MPI_Type_free(&type);
}

static void expect_bounds(MPI_Datatype of, MPI_Count size, MPI_Count lb, MPI_Count extent)
{
    MPI_Count found[3];
    MPI_Type_size_c(of, &found[0]);
    MPI_Type_get_extent_c(of, &found[1], &found[2]);
    assert(found[0] == size && found[1] == lb && found[2] == extent);
}

static void constructors(void)
{
    int lengths[] = {1, 2}, places[] = {4, 0}, sizes[] = {6, 3}, starts[] = {5, 1};
    MPI_Aint bytes[] = {16, 0};
    MPI_Type_vector(3, 2, -4, MPI_INT, &type);
    expect_bounds(type, 24, -32, 40);
    expect(MPI_COMBINER_VECTOR, INTS(3, 2, -4), NONE);
    MPI_Type_create_hvector(3, 2, 12, MPI_INT, &type);
    expect(MPI_COMBINER_HVECTOR, INTS(3, 2), WIDE(12));
    MPI_Type_indexed(2, lengths, places, MPI_INT, &type);
    expect(MPI_COMBINER_INDEXED, INTS(2, 1, 2, 4, 0), NONE);
    MPI_Type_create_hindexed(2, lengths, bytes, MPI_INT, &type);
    expect(MPI_COMBINER_HINDEXED, INTS(2, 1, 2), WIDE(16, 0));
    MPI_Type_create_indexed_block(2, 3, places, MPI_INT, &type);
    expect_bounds(type, 24, 0, 28);
    expect(MPI_COMBINER_INDEXED_BLOCK, INTS(2, 3, 4, 0), NONE);
    MPI_Type_create_hindexed_block(2, 3, bytes, MPI_INT, &type);
    expect(MPI_COMBINER_HINDEXED_BLOCK, INTS(2, 3), WIDE(16, 0));
    MPI_Type_create_struct(2, lengths, bytes, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
    expect_bounds(type, 20, 0, 24);
    expect(MPI_COMBINER_STRUCT, INTS(2, 1, 2), WIDE(16, 0));
    MPI_Type_create_resized(MPI_INT, -4, 12, &type);
    expect(MPI_COMBINER_RESIZED, NONE, WIDE(-4, 12));
    MPI_Type_create_subarray(2, sizes, lengths, starts, MPI_ORDER_C, MPI_INT, &type);
    expect_bounds(type, 8, 0, 72);
    expect(MPI_COMBINER_SUBARRAY, INTS(2, 6, 3, 1, 2, 5, 1, MPI_ORDER_C), NONE);
}

static void large_counts(void)
{
    MPI_Count many = 5000000000;
    int size, how = MPI_DISTRIBUTE_CYCLIC, block = 2, grid = 4;
    MPI_Type_contiguous_c(many, MPI_INT, &type);
    MPI_Type_size(type, &size);
    assert(size == MPI_UNDEFINED);
    expect(MPI_COMBINER_CONTIGUOUS, NONE, WIDE(many));
    MPI_Type_create_darray_c(4, 1, 1, &many, &how, &block, &grid, MPI_ORDER_C, MPI_INT, &type);
    expect_bounds(type, many, 0, 4 * many);
    expect(MPI_COMBINER_DARRAY, INTS(4, 1, 1, how, 2, 4, MPI_ORDER_C), WIDE(many));
}

static void inner_type_outlives_its_handle(void)
{
    MPI_Datatype inner, outer;
    int count;
    MPI_Type_contiguous(5, MPI_INT, &inner);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_get_contents(outer, 1, 0, 1, &count, NULL, &type);
    MPI_Type_free(&outer);
    expect(MPI_COMBINER_CONTIGUOUS, INTS(5), NONE);
}

static void predefined_types(void)
{
    MPI_Datatype again;
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &type);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &again);
    assert(type == again);
    expect_bounds(type, 8, 0, 8);
    expect(MPI_COMBINER_F90_REAL, INTS(10, MPI_UNDEFINED), NONE);
    MPI_Type_create_f90_integer(3, &type);
    expect_bounds(type, 2, 0, 2);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &type);
    assert(type == MPI_COMPLEX16);
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &type);
    assert(type == MPI_DOUBLE_INT);
    expect_bounds(type, 12, 0, 16);
    MPI_Type_get_value_index(MPI_C_DOUBLE_COMPLEX, MPI_INT, &type);
    assert(type == MPI_DATATYPE_NULL);
}

static void markers(void)
{
    MPI_Datatype two;
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){-3, 0, 6},
                           (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &type);
    MPI_Type_contiguous(2, type, &two);
    expect_bounds(two, 8, -3, 18);
    MPI_Type_free(&two);
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    constructors();
    large_counts();
    inner_type_outlives_its_handle();
    predefined_types();
    markers();
    MPI_Finalize();
}

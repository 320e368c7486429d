/* Random datatypes, against the standard's own definition: a plain list of (type, displacement). */
#include "core/rank/call/memory.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/datatype/typemap.h"

#include "tests/unit/unit.h"

#include <glib.h>

enum { TRIALS = 3000, MOST_BYTES = 4000, LIST = 4, LOWER_MARK = 1, UPPER_MARK = 2 };

/* All that the datatypes need of the rest of the library. */

void *memory_new(size_t count, size_t size)
{
    return g_malloc0(count * size + 1);
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return g_realloc(block, count * size + 1);
}

void *memory_copy(const void *source, size_t count, size_t size)
{
    return memcpy(memory_new(count, size), source, count * size);
}

void object_init(struct object *object, enum object_kind kind, void (*destroy)(struct object *))
{
    *object = (struct object){.kind = kind, .references = 1, .destroy = destroy};
}

void object_retain(struct object *object)
{
    object->references++;
}

void object_release(struct object *object)
{
    if (--object->references == 0)
        object->destroy(object);
}

void recipe_release(struct recipe *recipe)
{
}

void call_unsupported(const char *what)
{
    g_error("%s", what);
}

struct place_in_map {
    uint32_t basic; /* or a mark */
    int64_t at;
};

/* A datatype, and the type map that it should have. */
struct twin {
    struct datatype *type;
    GArray *map;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name that it declares */
#define LIST_FOREACH(entry, map)                                                                   \
    for (struct place_in_map *entry = (void *)(map)->data;                                         \
         entry && entry < (struct place_in_map *)(void *)(map)->data + (map)->len; entry++)
/* NOLINTEND(bugprone-macro-parentheses) */

static GRand *random_numbers;

static int64_t pick(int64_t least, int64_t most)
{
    return g_rand_int_range(random_numbers, (int)least, (int)most + 1);
}

static GArray *new_map(void)
{
    return g_array_new(false, false, sizeof(struct place_in_map));
}

static void add(GArray *map, uint32_t basic, int64_t at)
{
    g_array_append_vals(map, &(struct place_in_map){basic, at}, 1);
}

static void free_twin(struct twin twin)
{
    object_release(&twin.type->object);
    g_array_unref(twin.map);
}

static void add_block(GArray *map, struct twin old, int64_t at, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        LIST_FOREACH (entry, old.map)
            add(map, entry->basic, at + i * old.type->extent + entry->at);
}

static void mark(GArray *map, int64_t lb, int64_t extent)
{
    guint kept = 0;
    LIST_FOREACH (entry, map)
        if (entry->basic > UPPER_MARK)
            g_array_index(map, struct place_in_map, kept++) = *entry;
    g_array_set_size(map, kept);
    add(map, LOWER_MARK, lb);
    add(map, UPPER_MARK, lb + extent);
}

static struct field array(enum field_kind kind, int64_t length, const int64_t *numbers)
{
    return (struct field){kind, length, {numbers, true}};
}

static struct twin follow(struct recipe recipe, struct twin old, GArray *map)
{
    recipe.type_count = 1;
    recipe.types = &old.type;
    struct twin made = {recipe_build(&recipe), map};
    free_twin(old);
    return made;
}

static struct twin make_basic(void)
{
    static const MPI_Datatype choices[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_FLOAT, MPI_DOUBLE};
    const struct basic *basic = basic_find(abi_value(choices[pick(0, COUNT_OF(choices) - 1)]));
    struct twin twin = {typemap_basic(basic, basic->size, basic->size), new_map()};
    add(twin.map, abi_value(basic->handle), 0);
    return twin;
}

static struct twin make_vector(struct twin old)
{
    bool in_bytes = pick(0, 1);
    int64_t count = pick(0, 5) ? pick(0, 4) : pick(30, 40), length = pick(0, 3);
    int64_t stride = in_bytes ? pick(-40, 40) : pick(-4, 4);
    GArray *map = new_map();
    for (int64_t i = 0; i < count; i++)
        add_block(map, old, i * stride * (in_bytes ? 1 : old.type->extent), length);
    return follow(
        (struct recipe){.combiner = MPI_COMBINER_VECTOR,
                        .fields = {FIELD_OF(FIELD_COUNT, count), FIELD_OF(FIELD_COUNT, length),
                                   FIELD_OF(in_bytes ? FIELD_ADDRESS : FIELD_COUNT, stride)}},
        old, map);
}

static struct twin make_resized(struct twin old)
{
    int64_t lb = pick(-8, 8), extent = pick(-8, 40);
    GArray *map = g_array_copy(old.map);
    mark(map, lb, extent);
    return follow(
        (struct recipe){.combiner = MPI_COMBINER_RESIZED,
                        .fields = {FIELD_OF(FIELD_ADDRESS, lb), FIELD_OF(FIELD_ADDRESS, extent)}},
        old, map);
}

/* Of a matrix, the items whose row and column are both taken. */
static GArray *select_items(struct twin old, const int64_t sizes[2], int order,
                            const unsigned taken[2])
{
    int slow = order == MPI_ORDER_C ? 0 : 1, fast = 1 - slow;
    GArray *map = new_map();
    for (int64_t i = 0; i < sizes[0] * sizes[1]; i++)
        if (taken[slow] >> (i / sizes[fast]) & taken[fast] >> (i % sizes[fast]) & 1)
            add_block(map, old, i * old.type->extent, 1);
    mark(map, 0, sizes[0] * sizes[1] * old.type->extent);
    return map;
}

static struct twin make_subarray(struct twin old)
{
    int64_t sizes[2], lengths[2], starts[2];
    unsigned taken[2];
    int order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int d = 0; d < 2; d++) {
        sizes[d] = pick(1, 5);
        lengths[d] = pick(0, sizes[d]);
        starts[d] = pick(0, sizes[d] - lengths[d]);
        taken[d] = ((1U << lengths[d]) - 1) << starts[d];
    }
    return follow(
        (struct recipe){.combiner = MPI_COMBINER_SUBARRAY,
                        .fields = {FIELD_OF(FIELD_INTEGER, 2), array(FIELD_COUNT, 2, sizes),
                                   array(FIELD_COUNT, 2, lengths), array(FIELD_COUNT, 2, starts),
                                   FIELD_OF(FIELD_INTEGER, order)}},
        old, select_items(old, sizes, order, taken));
}

static struct twin make_darray(struct twin old)
{
    int64_t sizes[2], ways[2], arguments[2], grid[2], place[2];
    unsigned taken[2] = {0};
    int order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int d = 0; d < 2; d++) {
        sizes[d] = pick(1, 9);
        grid[d] = pick(1, 3);
        place[d] = pick(0, grid[d] - 1);
        bool cyclic = pick(0, 1);
        int64_t length = cyclic ? pick(1, 3) : (sizes[d] + grid[d] - 1) / grid[d];
        ways[d] = cyclic ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_BLOCK;
        arguments[d] = cyclic ? length : MPI_DISTRIBUTE_DFLT_DARG;
        for (int i = 0; i < sizes[d]; i++)
            taken[d] |= (unsigned)(i / length % grid[d] == place[d]) << i;
    }
    return follow(
        (struct recipe){.combiner = MPI_COMBINER_DARRAY,
                        .fields = {FIELD_OF(FIELD_INTEGER, grid[0] * grid[1]),
                                   FIELD_OF(FIELD_INTEGER, place[0] * grid[1] + place[1]),
                                   FIELD_OF(FIELD_INTEGER, 2), array(FIELD_COUNT, 2, sizes),
                                   array(FIELD_INTEGER, 2, ways),
                                   array(FIELD_INTEGER, 2, arguments),
                                   array(FIELD_INTEGER, 2, grid), FIELD_OF(FIELD_INTEGER, order)}},
        old, select_items(old, sizes, order, taken));
}

static struct twin make_twin(int depth);

static struct twin make_struct(int depth)
{
    int64_t count = pick(1, LIST), lengths[LIST], places[LIST], end = 0;
    struct datatype *types[LIST];
    GArray *map = new_map();
    for (int i = 0; i < count; i++) {
        struct twin old = make_twin((int)pick(0, depth - 1));
        types[i] = old.type;
        lengths[i] = pick(0, 3);
        places[i] = pick(0, 2) ? end + pick(0, 1) : pick(-50, 50);
        end = places[i] + lengths[i] * old.type->extent;
        add_block(map, old, places[i], lengths[i]);
        g_array_unref(old.map);
    }
    struct recipe recipe = {.combiner = MPI_COMBINER_STRUCT,
                            .fields = {FIELD_OF(FIELD_COUNT, count),
                                       array(FIELD_COUNT, count, lengths),
                                       array(FIELD_ADDRESS, count, places)},
                            .type_count = count,
                            .types = types};
    struct twin made = {recipe_build(&recipe), map};
    for (int i = 0; i < count; i++)
        object_release(&types[i]->object);
    return made;
}

static struct twin make_twin(int depth)
{
    static struct twin (*const makers[])(struct twin) = {make_vector, make_vector, make_resized,
                                                         make_subarray, make_darray};
    if (depth == 0)
        return make_basic();
    struct twin twin = pick(0, 2) ? makers[pick(0, COUNT_OF(makers) - 1)](make_twin(depth - 1))
                                  : make_struct(depth);
    if (twin.map->len < MOST_BYTES && twin.type->size < MOST_BYTES)
        return twin;
    free_twin(twin);
    return make_twin(depth);
}

static void check_bounds(struct twin twin)
{
    struct byte_span data = {INT64_MAX, INT64_MIN}, marks = data;
    int64_t size = 0, alignment = 1;
    LIST_FOREACH (entry, twin.map) {
        const struct basic *basic = basic_find(entry->basic);
        if (entry->basic == LOWER_MARK) {
            marks.start = smaller(marks.start, entry->at);
        } else if (entry->basic == UPPER_MARK) {
            marks.end = larger(marks.end, entry->at);
        } else {
            data = (struct byte_span){smaller(data.start, entry->at),
                                      larger(data.end, entry->at + basic->size)};
            size += basic->size;
            alignment = larger(alignment, basic->size);
        }
    }
    if (size == 0)
        data = (struct byte_span){0, 0};
    if (marks.start == INT64_MAX)
        for (marks = data; (marks.end - marks.start) % alignment != 0;)
            marks.end++;
    assert_int_equal(twin.type->size, size);
    assert_int_equal(twin.type->true_lb, data.start);
    assert_int_equal(twin.type->true_extent, data.end - data.start);
    assert_int_equal(twin.type->lb, marks.start);
    assert_int_equal(twin.type->extent, marks.end - marks.start);
}

/* One entry for each byte of the packed stream. */
static GArray *list_bytes(struct twin twin, int64_t count)
{
    GArray *elements = new_map(), *bytes = new_map();
    add_block(elements, twin, 0, count);
    LIST_FOREACH (entry, elements)
        for (int i = 0; entry->basic > UPPER_MARK && i < basic_find(entry->basic)->size; i++)
            add(bytes, entry->basic, entry->at + i);
    g_array_unref(elements);
    return bytes;
}

static bool compare_run(void *context, intptr_t address, int64_t bytes, uint32_t basic)
{
    const struct place_in_map **next = context;
    for (int64_t i = 0; i < bytes; i++, ++*next)
        if ((*next)->at != address + i || (*next)->basic != basic)
            fail();
    return true;
}

static void check_copies(struct buffer buffer, const struct place_in_map *part, int64_t skip,
                         int64_t bytes)
{
    struct byte_span span = buffer_span(buffer);
    size_t room = (size_t)(span.end - span.start);
    char *memory = memory_new(room, 1), *expected = memory_new(room, 1);
    char *stream = memory_new((size_t)bytes, 1);
    for (int64_t i = 0; i < bytes; i++)
        expected[part[i].at - span.start] = stream[i] = (char)(i % 127 + 1);
    buffer.address = memory - span.start;
    buffer_unpack(buffer, skip, bytes, stream);
    assert_int_equal(memcmp(memory, expected, room), 0);

    for (int64_t i = 0; i < bytes; i++)
        stream[i] = 0;
    buffer_pack(buffer, skip, bytes, stream);
    for (int64_t i = 0; i < bytes; i++)
        if (stream[i] != memory[part[i].at - span.start])
            fail();
    g_free(memory);
    g_free(expected);
    g_free(stream);
}

static void check_overlap(struct buffer buffer, GArray *bytes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    LIST_FOREACH (entry, bytes)
        g_hash_table_add(seen, &entry->at);
    assert_int_equal(buffer_overlaps_itself(buffer), g_hash_table_size(seen) < bytes->len);
}

/* The signature must not depend on the grouping, and must change with any one type. */
static void check_signature(const struct datatype *type, const struct place_in_map *bytes,
                            int64_t length)
{
    struct sequence plain = {0}, altered = {0};
    int64_t at = 0, victim = pick(0, length - 1);
    while (at < length) {
        int64_t end = at + basic_find(bytes[at].basic)->size;
        uint32_t other = at <= victim && victim < end ? abi_value(MPI_LONG) : bytes[at].basic;
        plain = sequence_join(plain, sequence_of(bytes[at].basic, 1));
        altered = sequence_join(altered, sequence_of(other, 1));
        at = end;
    }
    bool cut;
    assert_int_equal(typemap_prefix(type, length, &cut).length, plain.length);
    assert_int_equal(cut, at > length);
    struct signature signature = datatype_signature(type, length);
    assert_int_equal(signature_compare(signature, sequence_signature(plain)), SIGNATURE_AGREES);
    assert_int_equal(signature_compare(signature, sequence_signature(altered)), SIGNATURE_DIFFERS);
}

static void check_buffer_of(struct twin twin, int64_t count)
{
    struct buffer buffer = {NULL, count, twin.type};
    g_autoptr(GArray) bytes = list_bytes(twin, count);
    check_overlap(buffer, bytes);
    if (bytes->len == 0)
        return;

    const struct place_in_map *all = (void *)bytes->data;
    int64_t skip = pick(0, 1) ? 0 : pick(0, bytes->len - 1);
    int64_t length = pick(0, 1) ? bytes->len - skip : pick(1, bytes->len - skip);
    const struct place_in_map *next = all + skip;
    buffer_visit_typed(buffer, skip, length, compare_run, &next);
    assert_ptr_equal(next, all + skip + length);
    check_copies(buffer, all + skip, skip, length);
    check_signature(twin.type, all, length);
}

static void random_types_follow_their_type_maps(void **state)
{
    for (int seed = 0; seed < TRIALS; seed++) {
        random_numbers = g_rand_new_with_seed((guint32)seed);
        struct twin twin = make_twin((int)pick(1, 4));
        check_bounds(twin);
        check_buffer_of(twin, pick(1, 4));
        check_buffer_of(twin, pick(0, 4));
        free_twin(twin);
        g_rand_free(random_numbers);
    }
}

/* Walking these, or listing their runs, would never end. */
static void huge_types_cost_no_more_than_small_ones(void **state)
{
    const int64_t side = INT64_C(1) << 28;
    struct datatype *cell = typemap_basic(basic_find(abi_value(MPI_INT)), 4, 4);
    struct datatype *column = typemap_mark(
        typemap_vector((struct type_block){.count = 1, .type = cell}, side, 4 * side), 0, 4);
    assert_false(buffer_overlaps_itself((struct buffer){NULL, side, column}));
    assert_true(buffer_overlaps_itself((struct buffer){NULL, side + 1, column}));

    const struct place_in_map last = {cell->basic, 4 * side * side - 1}, *next = &last;
    buffer_visit_typed((struct buffer){NULL, side, column}, last.at, 1, compare_run, &next);
    assert_ptr_equal(next, &last + 1);
    object_release(&column->object);
    object_release(&cell->object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_types_follow_their_type_maps),
        cmocka_unit_test(huge_types_cost_no_more_than_small_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "core/rank/file/view.h"
#include "core/rank/comm/context.h"

#include "core/common/basic.h"
#include "core/rank/call/gap.h"
#include "core/rank/datatype/typemap.h"

#include <stdlib.h>

/* Only a datatype that is nested dozens of times has so many that differ. */
enum { MOST_CHECKED_RUNS = 1 << 26 };

/* How far the runs of a filetype have come. A write must not name a byte twice. A read may, if no
 * run starts before the last. */
struct order_check {
    bool may_overlap;
    struct range last;
    int64_t runs;
    bool broken; /* by the last */
};

static bool goes_on(const struct order_check *check)
{
    return !check->broken && check->runs < MOST_CHECKED_RUNS;
}

static void check_run(struct order_check *check, int64_t start, int64_t bytes)
{
    check->runs++;
    if (start == check->last.end) {
        check->last.end += bytes;
        return;
    }
    check->broken = start < (check->may_overlap ? check->last.start : check->last.end);
    check->last = (struct range){start, start + bytes};
}

/* Repetitions lie alike, so after two it is enough to go on from the end of the last. */
static void skip_repetitions(struct order_check *check, int64_t count, int64_t stride,
                             int64_t second_start)
{
    if (check->broken || count <= 2)
        return;
    check->last.end += (count - 2) * stride;
    if (check->last.start >= second_start)
        check->last.start += (count - 2) * stride;
}

static void check_elements(struct order_check *check, const struct datatype *type, int64_t start,
                           int64_t count);

static void check_element(struct order_check *check, const struct typemap *map, int64_t start,
                          int64_t first_byte)
{
    for (int64_t round = 0; round < smaller(map->rounds, 2); round++)
        for (int64_t i = 0; i < map->block_count && goes_on(check); i++)
            check_elements(check, map->blocks[i].type,
                           start + round * map->stride + map->blocks[i].displacement,
                           map->blocks[i].count);
    skip_repetitions(check, map->rounds, map->stride, first_byte + map->stride);
}

static void check_elements(struct order_check *check, const struct datatype *type, int64_t start,
                           int64_t count)
{
    int64_t first_byte = start + type->true_lb;
    if (type->dense) {
        check_run(check, first_byte, count * type->size);
        return;
    }
    for (int64_t i = 0; i < smaller(count, 2) && goes_on(check); i++)
        check_element(check, type->map, start + i * type->extent, first_byte + i * type->extent);
    skip_repetitions(check, count, type->extent, first_byte + type->extent);
}

static int check_order(struct datatype *type, bool writable, const char *argument)
{
    struct order_check check = {.may_overlap = !writable};
    if (type->size > 0)
        check_elements(&check, type, 0, 1);
    if (check.broken)
        return call_fault(RULE_FILETYPE_OUT_OF_ORDER, .argument = argument,
                          .offset = DECIMAL(check.last.start));
    if (!goes_on(&check))
        call_gap("only the first %d runs of bytes of %s were checked for their order",
                 MOST_CHECKED_RUNS, argument);
    return MPI_SUCCESS;
}

int view_check_data(const struct file_view *view, struct buffer data, const char *argument)
{
    const struct datatype *etype = view->etype;
    int64_t bytes = buffer_bytes(data);
    if (bytes == 0)
        return MPI_SUCCESS;
    struct signature given = datatype_signature(data.type, bytes);
    struct signature wanted = datatype_signature(etype, bytes);
    char given_text[SIGNATURE_TEXT_BYTES], etype_text[SIGNATURE_TEXT_BYTES];

    /* An etype of MPI_BYTE matches any datatype (14.6.6). */
    enum signature_verdict verdict =
        wanted.basic == abi_value(MPI_BYTE) ? SIGNATURE_AGREES : signature_compare(given, wanted);
    bool whole = etype->size > 0 && bytes % etype->size == 0;
    if (whole && verdict == SIGNATURE_AGREES)
        return MPI_SUCCESS;
    struct etype_rules rule = !whole                         ? RULE_PARTIAL_ETYPE
                              : verdict == SIGNATURE_DIFFERS ? RULE_ETYPE_MISMATCH
                                                             : RULE_BYTES_FOR_ETYPE;
    signature_describe(etype_text, datatype_signature(etype, etype->size), etype->size);
    return call_fault(rule, .argument = argument,
                      .data = signature_describe(given_text, given, bytes), .etype = etype_text);
}

int view_open(struct file_view *view, bool writable)
{
    object_retain(&view->etype->object);
    object_retain(&view->filetype->object);
    int error;
    if ((error = check_order(view->etype, writable, "etype")) ||
        (error = check_order(view->filetype, writable, "filetype")) ||
        (error = view_check_data(view, (struct buffer){NULL, 1, view->filetype}, "filetype")) ||
        (error = representation_type(view->representation, view->etype, &view->stored_etype)) ||
        (error = representation_type(view->representation, view->filetype, &view->stored_filetype)))
        view_close(view);
    return error;
}

void view_close(struct file_view *view)
{
    struct datatype *held[] = {view->etype, view->filetype, view->stored_etype,
                               view->stored_filetype};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        if (held[i])
            object_release(&held[i]->object);
    *view = (struct file_view){0};
}

static bool is_in_range(const struct file_view *view, int64_t offset, int64_t bytes)
{
    const struct datatype *tile = view->stored_filetype;
    __int128 end = (__int128)offset * view->stored_etype->size + bytes;
    if (offset < 0 || end > INT64_MAX)
        return false;
    if (tile->size == 0)
        return true;
    __int128 first = (__int128)view->displacement + tile->true_lb;
    __int128 last = first + (end > 0 ? end - 1 : 0) / tile->size * tile->extent;
    return first >= 0 && last >= 0 && last + tile->true_extent + tile->extent <= INT64_MAX;
}

int view_check_range(const struct file_view *view, int64_t offset, int64_t bytes)
{
    if (is_in_range(view, offset, bytes))
        return MPI_SUCCESS;
    return call_fault(RULE_INVALID_FILE_POSITION, .argument = "the offset",
                      .value = DECIMAL(offset));
}

struct runs view_extents(const struct file_view *view, int64_t offset, int64_t bytes)
{
    struct buffer tiles = {as_pointer(view->displacement), INT64_MAX, view->stored_filetype};
    return runs_of_buffer(tiles, offset * view->stored_etype->size,
                          tiles.type->size > 0 ? bytes : 0);
}

int64_t view_byte_of(const struct file_view *view, int64_t offset)
{
    struct runs extents = view_extents(view, offset, 1);
    int64_t byte = extents.count > 0 ? extents.items->start : view->displacement;
    free(extents.items);
    return byte;
}

uint64_t view_digest(const struct file_view *view)
{
    /* A filetype of two tiles gives the same view as one, so only some places are compared. */
    static const int64_t offsets[] = {0, 1, 2, 3, 1021, 65537};
    uint64_t digest = (uint64_t)view->stored_etype->size;
    for (size_t i = 0; i < COUNT_OF(offsets) && is_in_range(view, offsets[i], 1); i++)
        digest = context_mix(digest, (uint64_t)view_byte_of(view, offsets[i]));
    return digest;
}

int64_t view_end(const struct file_view *view, int64_t size)
{
    int64_t low = 0, high = view->stored_filetype->size > 0 ? size : 0;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (is_in_range(view, middle, 1) && view_byte_of(view, middle) < size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#include "core/rank/guard/storage.h"

#include "core/common/basic.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/fortran/section.h"
#include "core/rank/guard/allocator.h"
#include "core/rank/guard/claims.h"
#include "core/rank/guard/frames.h"
#include "core/rank/link.h"
#include "core/rank/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMO_BITS = 8 };

/* A use that has been checked. It need not be again while its heap block, if any, stays. */
struct memo {
    const void *caller;
    struct range range;
    uint32_t basic;
    const struct range *record;
    intptr_t block_end;
};

/* The second kind is for a whole argument of a call: the type that its source gives it never
 * changes. */
enum memo_kind { MEMO_USE, MEMO_ARGUMENT, MEMO_KINDS };

/* Lines are filled in order of first use, so that a small program touches little memory. */
static struct memo *memo_of(enum memo_kind kind, const void *caller, intptr_t key)
{
    BULKY _Alignas(4096) static struct {
        uint16_t used, lines[MEMO_KINDS][1 << MEMO_BITS]; /* from 1 */
        struct memo memos[MEMO_KINDS << MEMO_BITS];
    } table;
    uint64_t hash = ((uintptr_t)caller * 31 + key) * UINT64_C(0x9e3779b97f4a7c15);
    uint16_t *line = &table.lines[kind][hash >> (64 - MEMO_BITS)];
    if (*line == 0)
        *line = ++table.used;
    return &table.memos[*line - 1];
}

/* With displacements in bytes, one element can be made of separate variables (5.1.12). */
static bool may_join_objects(const struct datatype *type)
{
    for (; type->recipe && type->recipe->type_count > 0; type = type->recipe->types[0]) {
        int combiner = type->recipe->combiner;
        if (combiner == MPI_COMBINER_STRUCT || combiner == MPI_COMBINER_HVECTOR ||
            combiner == MPI_COMBINER_HINDEXED || combiner == MPI_COMBINER_HINDEXED_BLOCK)
            return true;
    }
    return false;
}

static struct buffer_use describe(struct buffer buffer)
{
    struct range range = buffer_range(buffer);
    return (struct buffer_use){
        .basic = buffer.type->basic,
        .described = section_basic(buffer.address),
        .count = buffer.count,
        .data_bytes = buffer_bytes(buffer),
        .footprint = {range.end - range.start,
                      may_join_objects(buffer.type) ? buffer.type->true_extent : 0},
    };
}

struct field_list {
    struct buffer_field fields[BUFFER_FIELDS];
    uint32_t count;
    bool repeats;
};

static bool add_field(void *context, intptr_t offset, int64_t bytes, uint32_t basic)
{
    struct field_list *list = context;
    bool fits = list->count < BUFFER_FIELDS && offset == (int32_t)offset && bytes <= INT32_MAX;
    if (fits)
        list->fields[list->count++] =
            (struct buffer_field){(int32_t)offset, (int32_t)bytes, basic, list->repeats};
    return fits;
}

/* The second element shows an extent that is not the size of the struct. */
static void list_fields(struct field_list *list, struct buffer buffer)
{
    struct buffer relative = {NULL, buffer.count, buffer.type};
    int64_t size = buffer.type->size;
    for (int64_t element = 0; element < smaller(buffer.count, 2); element++) {
        list->repeats = element > 0;
        buffer_visit_typed(relative, element * size, size, add_field, list);
    }
}

/* A pair type, such as MPI_DOUBLE_INT, stands for a struct as well. */
static bool has_fields(const struct buffer_use *use)
{
    const struct basic *value, *index;
    return use->footprint.element_bytes > 0 || basic_split_pair(use->basic, &value, &index);
}

static void submit(const struct buffer_use *use, struct buffer buffer, const char *argument)
{
    struct field_list list = {0};
    if (has_fields(use))
        list_fields(&list, buffer);
    const char *type = datatype_name(buffer.type);
    size_t argument_bytes = strlen(argument) + 1;
    size_t type_bytes = strnlen(type, BUFFER_NAMES_BYTES - argument_bytes);
    struct entry entry = link_entry(ENTRY_BUFFER);
    entry.buffer = *use;
    entry.buffer.field_count = list.count;
    size_t field_bytes = list.count * sizeof *list.fields;
    char *payload = link_payload(&entry.payload, field_bytes + argument_bytes + type_bytes);
    payload = mempcpy(payload, list.fields, field_bytes);
    memcpy(mempcpy(payload, argument, argument_bytes), type, type_bytes);
    link_write(&entry);
}

static void submit_once(const struct buffer_use *use, struct buffer buffer, const char *argument)
{
    const void *caller = call_current()->caller;
    intptr_t key = (intptr_t)argument + use->basic;
    struct memo *memo = memo_of(MEMO_ARGUMENT, caller, key);
    bool is_typed = use->basic || use->footprint.element_bytes > 0;
    if (!is_typed || (memo->caller == caller && memo->range.start == key))
        return;
    *memo = (struct memo){caller, {key}};
    submit(use, buffer, argument);
}

static bool place_on_stack(struct buffer_use *use, intptr_t address)
{
    const struct activation *activation = frames_find(address);
    if (!activation)
        return false;
    struct range frame = activation_range(activation);
    use->storage = STORAGE_STACK;
    use->owner = site_of_address(activation->frame.address);
    use->offsets[ORIGIN_FRAME] = address - frame.end;
    use->offsets[ORIGIN_STACK_POINTER] = address - frame.start;
    use->offsets[ORIGIN_FRAME_POINTER] = address - (intptr_t)activation->frame.frame_pointer;
    return true;
}

static bool place_in_module(struct buffer_use *use, intptr_t address)
{
    struct dl_find_object module;
    if (_dl_find_object((void *)address, &module) != 0) /* NOLINT(performance-no-int-to-ptr) */
        return false;
    use->storage = STORAGE_STATIC;
    use->owner = site_of_address(module.dlfo_map_start);
    use->offsets[ORIGIN_MODULE] = address - (intptr_t)module.dlfo_map_start;
    return true;
}

static bool is_mapped(intptr_t address)
{
    void *page = (void *)(address & -(intptr_t)getpagesize()); /* NOLINT */
    int before = errno;
    bool mapped = mincore(page, 1, &(unsigned char){0}) == 0 || errno != ENOMEM;
    errno = before;
    return mapped;
}

static bool place_in_variable(struct buffer_use *use, intptr_t address)
{
    return place_on_stack(use, address) || place_in_module(use, address);
}

/* Sets memo->record, which stays NULL if no heap block is known there. */
static struct range find_block(struct memo *memo)
{
    struct range block = {0};
    memo->record = allocator_find(memo->range.start, &block);
    memo->block_end = block.end;
    return block;
}

static int inspect(struct memo *memo, struct buffer buffer, const char *argument)
{
    struct range range = memo->range;
    struct buffer_use use = describe(buffer);
    if (place_in_variable(&use, range.start)) {
        submit(&use, buffer, argument);
        return MPI_SUCCESS;
    }

    submit_once(&use, buffer, argument);
    struct range block = find_block(memo);
    if (memo->record && footprint_overruns(use.footprint, block.end - range.start))
        call_fault(RULE_BUFFER_TOO_SMALL,
                   ARGUMENTS(argument, DECIMAL(buffer.count), datatype_name(buffer.type),
                             DECIMAL(use.footprint.bytes), DECIMAL(block.end - range.start), "",
                             DECIMAL(block.end - block.start)));
    if (memo->record || (is_mapped(range.start) && is_mapped(range.end - 1)))
        return MPI_SUCCESS;
    memo->caller = NULL;
    return call_fault(RULE_BUFFER_NOT_MAPPED,
                      ARGUMENTS(argument, DECIMAL(buffer.count), datatype_name(buffer.type)));
}

/* The memo to fill in, or NULL if this use has been checked. */
static struct memo *new_use(struct range range, uint32_t basic)
{
    const void *caller = call_current()->caller;
    struct memo *memo = memo_of(MEMO_USE, caller, range.start);
    if (memo->caller == caller && memo->range.start == range.start &&
        memo->range.end >= range.end && memo->basic == basic &&
        (!memo->record || memo->record->end == memo->block_end))
        return NULL;
    *memo = (struct memo){caller, range, basic};
    return memo;
}

int storage_check(struct buffer buffer, const char *argument)
{
    struct memo *memo = new_use(buffer_range(buffer), buffer.type->basic);
    return memo ? inspect(memo, buffer, argument) : MPI_SUCCESS;
}

void storage_check_argument(const void *address, int64_t bytes, const char *argument)
{
    intptr_t start = (intptr_t)address;
    struct memo *memo = new_use((struct range){start, start + bytes}, 0);
    if (!memo)
        return;
    struct buffer_use use = {.is_argument = true, .footprint.bytes = bytes};
    if (place_in_variable(&use, start)) {
        submit(&use, (struct buffer){.type = datatype_predefined(MPI_BYTE)}, argument);
        return;
    }
    int64_t room = find_block(memo).end - start;
    if (memo->record && bytes > room)
        call_fault(RULE_ARGUMENT_TOO_SMALL, ARGUMENTS(argument, DECIMAL(bytes), DECIMAL(room), ""));
}

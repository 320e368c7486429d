#include "core/rank/buffers/storage.h"

#include "core/common/basic.h"
#include "core/rank/buffers/allocator.h"
#include "core/rank/buffers/arrays.h"
#include "core/rank/buffers/claims.h"
#include "core/rank/buffers/displacement.h"
#include "core/rank/buffers/frames.h"
#include "core/rank/buffers/sanitizer.h"
#include "core/rank/call/site.h"
#include "core/rank/datatype/recipe.h"
#include "core/rank/languages/section.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMO_BITS = 8 };

/* A use that has been checked. It need not be again while its heap block, if any, stays. */
struct checked_use {
    const void *caller;
    struct range range;
    uint32_t basic;
    bool in_variable;
    const struct range *record;
    intptr_t block_end;
};

/* The second kind is for a whole argument of a call: the type that its source gives it never
 * changes. */
enum memo_kind {
    MEMO_USE,
    MEMO_ARGUMENT,
    MEMO_RECEIVE,
    MEMO_MESSAGE,
    MEMO_BLOCK,
    MEMO_UNSET,
    MEMO_KINDS
};

/* Lines are filled in order of first use, so that a small program touches little memory. */
static struct checked_use *memo_of(enum memo_kind kind, const void *caller, intptr_t key)
{
    BULKY _Alignas(4096) static struct {
        uint16_t used, lines[MEMO_KINDS][1 << MEMO_BITS]; /* from 1 */
        struct checked_use memos[MEMO_KINDS << MEMO_BITS];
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

static struct buffer_use describe(struct buffer buffer, enum buffer_purpose purpose)
{
    struct range range = buffer_range(buffer);
    return (struct buffer_use){
        .basic = buffer.type->basic,
        .described = section_basic(buffer.address),
        .purpose = purpose,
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

static void submit(const struct buffer_use *use, struct buffer buffer, const char *argument,
                   site_id site)
{
    struct field_list list; /* too long to clear */
    list.count = 0;
    if (use->purpose != PURPOSE_MESSAGE && use->purpose != PURPOSE_BLOCK && has_fields(use))
        list_fields(&list, buffer);
    const char *type = datatype_name(buffer.type);
    size_t argument_bytes = strlen(argument) + 1;
    size_t type_bytes = strnlen(type, BUFFER_NAMES_BYTES - argument_bytes);
    struct entry entry = link_entry(ENTRY_BUFFER);
    entry.site = site;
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
    struct checked_use *memo = memo_of(MEMO_ARGUMENT, caller, key);
    bool is_typed = use->basic || use->footprint.element_bytes > 0;
    if (!is_typed || (memo->caller == caller && memo->range.start == key))
        return;
    *memo = (struct checked_use){caller, {key}};
    submit(use, buffer, argument, call_site());
}

/* These give the end of the frame or module that holds the address, or 0 if none does. */
static intptr_t place_on_stack(struct buffer_use *use, intptr_t address)
{
    const struct activation *activation = frames_find(address);
    if (!activation || arrays_find(address))
        return 0;
    struct range frame = activation_range(activation);
    intptr_t variable_end = sanitizer_find_variable(frame, address, &use->offsets[ORIGIN_NAME]);
    if (!variable_end && !range_holds(frame, address))
        return 0;
    use->storage = STORAGE_STACK;
    use->owner = site_of_address(activation->frame.address);
    use->offsets[ORIGIN_FRAME] = address - frame.end;
    use->offsets[ORIGIN_STACK_POINTER] = address - frame.start;
    use->offsets[ORIGIN_FRAME_POINTER] = address - (intptr_t)activation->frame.frame_pointer;
    return variable_end ? variable_end : frame.end;
}

static intptr_t place_in_module(struct buffer_use *use, intptr_t address)
{
    struct dl_find_object module;
    if (_dl_find_object((void *)address, &module) != 0) /* NOLINT(performance-no-int-to-ptr) */
        return 0;
    use->storage = STORAGE_STATIC;
    use->owner = site_of_address(module.dlfo_map_start);
    use->offsets[ORIGIN_MODULE] = address - (intptr_t)module.dlfo_map_start;
    return (intptr_t)module.dlfo_map_end;
}

static intptr_t place_in_variable(struct buffer_use *use, intptr_t address)
{
    intptr_t end = place_on_stack(use, address);
    return end ? end : place_in_module(use, address);
}

/* Most of the channel is a vast reserve, in which a wild address often lands. */
static bool is_in_reserve(intptr_t address)
{
    const struct heap *heap = link_heap();
    uint64_t position = (uintptr_t)address - (uintptr_t)heap->base;
    return position < heap->end && position >= *heap->used;
}

bool storage_is_mapped(intptr_t address)
{
    if (is_in_reserve(address))
        return false;
    void *page = (void *)(address & -(intptr_t)getpagesize()); /* NOLINT */
    int before = errno;
    bool mapped = mincore(page, 1, &(unsigned char){0}) == 0 || errno != ENOMEM;
    errno = before;
    return mapped;
}

/* Sets memo->record, which stays NULL if no heap block or variable-length array is known there. */
static struct range find_block(struct checked_use *memo)
{
    struct range block = {0};
    if ((memo->record = arrays_find(memo->range.start)))
        block = *memo->record;
    else
        memo->record = allocator_find(memo->range.start, &block);
    memo->block_end = block.end;
    return block;
}

/* A use that is being checked, by the call at `site`. */
struct inspection {
    struct checked_use *memo;
    struct buffer buffer;
    struct buffer_use use;
    const char *argument;
    site_id site;
};

static int report(const struct inspection *inspection, struct room_rules rule, struct range block)
{
    struct buffer buffer = inspection->buffer;
    return call_fault_with(
        rule, .here = inspection->site, .argument = inspection->argument,
        .items = DECIMAL(buffer.count), .datatype = datatype_name(buffer.type),
        .bytes = DECIMAL(inspection->use.footprint.bytes),
        .room = DECIMAL(block.end - inspection->memo->range.start), .variable = NULL,
        .block_bytes = arrays_find(block.start) ? NULL : DECIMAL(block.end - block.start));
}

/* An element may join several objects, but what lies just past a heap block belongs to none. */
static bool overruns(const struct inspection *inspection, struct range block)
{
    enum { NEAR_BYTES = 64 };
    intptr_t start = inspection->memo->range.start;
    struct footprint footprint = inspection->use.footprint;
    if (footprint.bytes <= block.end - start || footprint_overruns(footprint, block.end - start))
        return footprint.bytes > block.end - start;
    if (inspection->use.purpose == PURPOSE_MESSAGE || arrays_find(start))
        return false;
    struct field_list list = {.count = 0};
    list_fields(&list, inspection->buffer);
    int64_t beyond =
        fields_first_beyond(list.fields, list.count, block.end - start, &(struct buffer_field){0});
    return beyond < block.end - start + NEAR_BYTES &&
           !allocator_find(start + beyond, &(struct range){0});
}

/* Above the break, the system may have mapped the pages of a freed block for somebody else. A
 * callback may be given the library's own memory. */
static bool report_release(const struct inspection *inspection, bool is_mapped)
{
    intptr_t start = inspection->memo->range.start;
    if (call_current()->outer || (is_mapped && start >= (intptr_t)sbrk(0)))
        return false;
    const struct release *release = allocator_find_release(start);
    if (release)
        call_fault_at(RULE_BUFFER_ALREADY_FREED,
                      AT(.here = inspection->site, .freed = site_of_address(release->caller)),
                      .argument = inspection->argument, .function = release->function);
    return release;
}

/* Returns the most room that the object can have, or -1 after a report that memory is missing. */
static int64_t inspect(struct inspection *inspection)
{
    struct checked_use *memo = inspection->memo;
    struct buffer_use *use = &inspection->use;
    struct range range = memo->range;
    intptr_t end = place_in_variable(use, range.start);
    memo->in_variable = end != 0;
    if (memo->in_variable) {
        submit(use, inspection->buffer, inspection->argument, inspection->site);
        return end - range.start;
    }

    bool receives = use->purpose == PURPOSE_RECEIVE;
    if (use->purpose != PURPOSE_MESSAGE)
        submit_once(use, inspection->buffer, inspection->argument);
    struct range block = find_block(memo);
    if (memo->record) {
        if (overruns(inspection, block))
            report(inspection, receives ? RULE_RECEIVE_COUNT_TOO_LARGE : RULE_BUFFER_TOO_SMALL,
                   block);
        return block.end - range.start;
    }
    bool starts = storage_is_mapped(range.start);
    if (report_release(inspection, starts)) {
        memo->caller = NULL;
        return -1;
    }
    if (starts && storage_is_mapped(range.end - 1))
        return use->footprint.bytes;
    if (starts && receives)
        return getpagesize() - range.start % getpagesize();
    memo->caller = NULL;
    if (!displacement_blame_datatype(inspection->buffer, inspection->argument, inspection->site))
        report(inspection, RULE_BUFFER_NOT_MAPPED, range);
    return -1;
}

/* Whether the memo covers this use. If not, it now describes it. */
static bool recall(struct checked_use *memo, const void *caller, struct range range, uint32_t basic)
{
    if (memo->caller == caller && memo->range.start == range.start &&
        memo->range.end >= range.end && memo->basic == basic &&
        (!memo->record || memo->record->end == memo->block_end))
        return true;
    *memo = (struct checked_use){caller, range, basic};
    return false;
}

int storage_check(struct buffer buffer, const char *argument)
{
    const void *caller = call_current()->caller;
    struct range range = buffer_range(buffer);
    struct checked_use *memo = memo_of(MEMO_USE, caller, range.start);
    if (recall(memo, caller, range, buffer.type->basic))
        return MPI_SUCCESS;
    struct inspection inspection = {memo, buffer, describe(buffer, PURPOSE_DATA), argument,
                                    call_site()};
    return inspect(&inspection) < 0 ? rule_error_class(RULE_ID_BUFFER_NOT_MAPPED) : MPI_SUCCESS;
}

/* The leading elements that lie within `room` bytes of the first. */
static struct buffer cut(struct buffer buffer, struct footprint footprint, int64_t room)
{
    const struct datatype *type = buffer.type;
    if (footprint_overruns(footprint, room) && type->extent > 0)
        buffer.count = room < type->true_extent ? 0 : (room - type->true_extent) / type->extent + 1;
    return buffer;
}

int storage_check_receive(struct buffer buffer, const char *argument, struct receive_room *room)
{
    const void *caller = call_current()->caller;
    struct range range = buffer_range(buffer);
    struct checked_use *memo = memo_of(MEMO_RECEIVE, caller, range.start);
    room->buffer = buffer;
    if (!recall(memo, caller, range, buffer.type->basic)) {
        struct inspection inspection = {memo, buffer, describe(buffer, PURPOSE_RECEIVE), argument,
                                        call_site()};
        int64_t bytes = inspect(&inspection);
        if (bytes < 0)
            return rule_error_class(RULE_ID_BUFFER_NOT_MAPPED);
        room->buffer = cut(buffer, inspection.use.footprint, bytes);
        if (room->buffer.count < buffer.count)
            memo->caller = NULL;
    }
    room->is_sure = !memo->in_variable && room->buffer.count == buffer.count;
    return MPI_SUCCESS;
}

static bool widen(void *context, intptr_t address, int64_t bytes)
{
    struct range *range = context;
    *range = ranges_joined(*range, (struct range){address, address + bytes});
    return true;
}

/* A message may end inside an element (5.1.11). */
static struct range filled_range(struct buffer buffer, int64_t bytes)
{
    struct buffer whole = {buffer.address, bytes / buffer.type->size, buffer.type};
    struct range range =
        whole.count > 0 ? buffer_range(whole) : (struct range){INTPTR_MAX, INTPTR_MIN};
    if (bytes > buffer_bytes(whole))
        buffer_visit(buffer, buffer_bytes(whole), bytes - buffer_bytes(whole), widen, &range);
    return range;
}

/* From the buffer's start to the end of its variable, or 0 if that is not known. */
static int64_t room_in_variable(struct buffer buffer)
{
    struct entry entry = link_entry(ENTRY_BUFFER);
    entry.buffer = describe(buffer, PURPOSE_QUESTION);
    bool is_variable = place_in_variable(&entry.buffer, buffer_range(buffer).start);
    return is_variable ? link_ask(&entry)->count : 0;
}

bool guard_check_message(struct buffer buffer, int64_t bytes, const char *argument, site_id site)
{
    if (bytes == 0)
        return true;
    /* The site stands for the caller: one wait may complete many receives. */
    const void *caller = (const void *)(uintptr_t)(site + 1); /* NOLINT */
    struct range range = filled_range(buffer, bytes);
    struct checked_use *memo = memo_of(MEMO_MESSAGE, caller, range.start);
    if (recall(memo, caller, range, 0))
        return true;
    buffer.count = (bytes - 1) / buffer.type->size + 1;
    struct inspection inspection = {memo, buffer, describe(buffer, PURPOSE_MESSAGE), argument,
                                    site};
    inspection.use.footprint.bytes = range.end - range.start;
    int64_t room = inspect(&inspection);
    if (room >= 0 && !footprint_overruns(inspection.use.footprint, room))
        return true;
    memo->caller = NULL;
    /* Past a frame or module, a finding needs debug information; data is not dropped without. */
    room = memo->in_variable ? room_in_variable(buffer) : 0;
    return memo->in_variable && (room == 0 || !footprint_overruns(inspection.use.footprint, room));
}

struct buffer storage_measure(struct buffer buffer)
{
    struct range range = buffer_range(buffer);
    int64_t room = room_in_variable(buffer);
    /* No variable reaches the end of its frame, so of one that seems to only the start is sure. */
    const struct activation *activation = room == 0 ? frames_find(range.start) : NULL;
    if (activation && range.end + buffer.type->extent > activation_range(activation).end)
        room = buffer.type->true_extent;
    return room > 0 ? cut(buffer, describe(buffer, PURPOSE_QUESTION).footprint, room) : buffer;
}

void storage_tell_unset(struct buffer buffer)
{
    const void *caller = call_current()->caller;
    struct range range = buffer_range(buffer);
    struct buffer_use use = {.purpose = PURPOSE_UNSET};
    if (!recall(memo_of(MEMO_UNSET, caller, range.start), caller, range, 0) &&
        place_on_stack(&use, range.start))
        submit(&use, buffer, "", call_site());
}

int storage_check_block(struct buffer base, struct block_place block, const char *array, int index)
{
    enum { NAME_BYTES = 32 };
    const void *caller = call_current()->caller;
    intptr_t start = (intptr_t)base.address;
    struct checked_use *memo = memo_of(MEMO_BLOCK, caller, start + (block.offset < 0));
    if (recall(memo, caller, (struct range){start, start + llabs(block.offset)}, block.offset < 0))
        return MPI_SUCCESS;
    struct buffer_use use = {.purpose = PURPOSE_BLOCK, .block = block};
    bool is_variable = place_in_variable(&use, start);
    struct range object = is_variable ? (struct range){0} : find_block(memo);
    if (!is_variable &&
        (!memo->record || !block_is_outside(block, start - object.start, object.end - start) ||
         (block.may_join &&
          (arrays_find(start) || allocator_find(start + block.offset, &(struct range){0})))))
        return MPI_SUCCESS;

    char argument[NAME_BYTES];
    snprintf(argument, sizeof argument, "%s[%d]", array, index);
    if (is_variable) {
        submit(&use, base, argument, call_site());
        return MPI_SUCCESS;
    }
    memo->caller = NULL;
    return call_fault(
        RULE_DISPLACEMENT_OUTSIDE_BUFFER, .argument = argument,
        .value = DECIMAL(block.displacement), .buffer = block.is_written ? "recvbuf" : "sendbuf",
        .unit = block_counts_bytes(block, object.end - start) ? datatype_name(base.type) : NULL);
}

void storage_check_argument(const void *address, int64_t bytes, const char *argument)
{
    const void *caller = call_current()->caller;
    intptr_t start = (intptr_t)address;
    struct checked_use *memo = memo_of(MEMO_USE, caller, start);
    if (recall(memo, caller, (struct range){start, start + bytes}, 0))
        return;
    struct buffer_use use = {.purpose = PURPOSE_ARGUMENT, .footprint.bytes = bytes};
    if (place_in_variable(&use, start)) {
        submit(&use, (struct buffer){.type = datatype_predefined(MPI_BYTE)}, argument, call_site());
        return;
    }
    int64_t room = find_block(memo).end - start;
    if (memo->record && bytes > room)
        call_fault(RULE_ARGUMENT_TOO_SMALL, .argument = argument, .bytes = DECIMAL(bytes),
                   .room = DECIMAL(room), .variable = NULL);
}

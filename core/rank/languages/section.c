#include "core/rank/languages/section.h"

#include "core/rank/buffers/allocator.h"
#include "core/rank/call/memory.h"
#include "core/rank/datatype/typemap.h"

#include <stdlib.h>
#include <string.h>

struct section_copy {
    struct descriptor descriptor;
    char *data;
    bool written;
    struct section_copy *next;
};

static THREAD_LOCAL struct sections *current;

static int64_t element_count(const struct descriptor *descriptor)
{
    int64_t count = 1;
    for (int rank = 0; rank < descriptor->rank; rank++)
        count *= axis_extent(&descriptor->axes[rank]);
    return count;
}

/* Where the element with that index in array order lies, from the first one. */
static int64_t element_offset(const struct descriptor *descriptor, int64_t index)
{
    int64_t steps = 0;
    for (int rank = 0; rank < descriptor->rank; rank++) {
        const struct axis *axis = &descriptor->axes[rank];
        steps += index % axis_extent(axis) * axis->stride;
        index /= axis_extent(axis);
    }
    return steps * descriptor->span;
}

static void move_elements(const struct section_copy *copy, bool back)
{
    const struct descriptor *descriptor = &copy->descriptor;
    int64_t count = element_count(descriptor), column = axis_extent(descriptor->axes);
    int64_t step = descriptor->axes[0].stride * descriptor->span;
    int64_t run = step == descriptor_element_bytes(descriptor) ? column : 1;
    size_t run_bytes = (size_t)(run * descriptor_element_bytes(descriptor));

    char *packed = copy->data;
    for (int64_t first = 0; first < count; first += column) {
        char *place = descriptor->base + element_offset(descriptor, first);
        for (int64_t done = 0; done < column; done += run, place += step, packed += run_bytes)
            memcpy(back ? place : packed, back ? packed : place, run_bytes);
    }
}

void section_copies_fill(struct section_copy *copies)
{
    for (; copies; copies = copies->next)
        move_elements(copies, false);
}

void section_copies_write_back(struct section_copy *copies)
{
    for (; copies; copies = copies->next) {
        if (copies->written)
            move_elements(copies, true);
    }
}

void section_copies_free(struct section_copy *copies)
{
    while (copies) {
        struct section_copy *next = copies->next;
        free(copies->data);
        free(copies);
        copies = next;
    }
}

static struct section_copy *copy_new(const struct descriptor *descriptor, bool written)
{
    struct section_copy *copy = memory_new(1, sizeof *copy);
    memcpy(&copy->descriptor, descriptor,
           offsetof(struct descriptor, axes) + (size_t)descriptor->rank * sizeof(struct axis));
    size_t count = (size_t)element_count(descriptor);
    size_t size = (size_t)descriptor_element_bytes(descriptor);
    copy->data = memory_new(count, size);
    allocator_adopt(copy->data, count * size); /* it stands in for the program's buffer */
    copy->written = written;
    section_copies_fill(copy);
    return copy;
}

void *mpisim_section_open(struct sections *sections, const struct descriptor *descriptor,
                          unsigned flags)
{
    if (sections->count == 0) {
        sections->outer = current;
        current = sections;
    }
    bool copied = !(flags & BUFFER_IN_SITU) && !descriptor_is_contiguous(descriptor);
    struct section_copy *copy = copied ? copy_new(descriptor, flags & BUFFER_WRITTEN) : NULL;
    void *address = copy ? copy->data : descriptor->base;
    sections->items[sections->count++] = (struct section){descriptor, address, flags, copy};
    return address;
}

void mpisim_sections_close(struct sections *sections)
{
    for (int i = 0; i < sections->count; i++) {
        section_copies_write_back(sections->items[i].copy);
        section_copies_free(sections->items[i].copy);
    }
    current = sections->outer;
}

struct section_copy *section_copies_adopt(void)
{
    struct section_copy *copies = NULL;
    for (int i = 0; current && i < current->count; i++) {
        struct section *section = &current->items[i];
        if (!section->copy || !(section->flags & BUFFER_LASTING))
            continue;
        if (section->flags & BUFFER_PARTITIONED)
            call_unsupported("a partitioned transfer of an array section that is not contiguous");
        section->copy->next = copies;
        copies = section->copy;
        section->copy = NULL;
    }
    return copies;
}

static struct section *section_at(const void *address)
{
    for (int i = 0; current && i < current->count; i++) {
        if (current->items[i].address == address)
            return &current->items[i];
    }
    return NULL;
}

uint32_t section_basic(const void *address)
{
    static const enum basic_family families[] = {
        [DESCRIBED_INTEGER] = FAMILY_FORTRAN_INTEGER,
        [DESCRIBED_LOGICAL] = FAMILY_LOGICAL,
        [DESCRIBED_REAL] = FAMILY_FLOATING,
        [DESCRIBED_COMPLEX] = FAMILY_COMPLEX,
    };
    const struct section *section = section_at(address);
    int type = section ? section->descriptor->type : 0;
    if (type < DESCRIBED_INTEGER || type > DESCRIBED_COMPLEX)
        return 0;
    for (const struct basic *basic = basics; basic < basics + basic_count; basic++) {
        if (basic->family == families[type] && basic->size == section->descriptor->element_bytes)
            return abi_value(basic->handle);
    }
    return 0;
}

/* A buffer's data as blocks of `unit`, each where the section really has it. */
struct section_layout {
    const struct descriptor *descriptor;
    int64_t section_bytes;
    struct datatype *unit;
    struct type_block *blocks;
    int64_t block_count;
};

static bool place_run(void *context, intptr_t start, int64_t bytes)
{
    struct section_layout *layout = context;
    int64_t element_bytes = descriptor_element_bytes(layout->descriptor),
            unit_bytes = layout->unit->extent;
    if (start < 0 || start + bytes > layout->section_bytes)
        return false;
    for (int64_t at = start; at < start + bytes; at += unit_bytes) {
        int64_t place = element_offset(layout->descriptor, at / element_bytes) + at % element_bytes;
        struct type_block *next = &layout->blocks[layout->block_count];
        if (layout->block_count > 0 && next[-1].displacement + next[-1].count * unit_bytes == place)
            next[-1].count++;
        else
            layout->blocks[layout->block_count++] =
                (struct type_block){.displacement = place, .count = 1, .type = layout->unit};
    }
    return true;
}

/* The datatype itself if none of its elements can straddle two of the array, or else its one
 * basic type. */
static struct datatype *unit_of(struct datatype *type, int64_t element_bytes)
{
    if (type->true_lb >= 0 && type->true_lb + type->true_extent <= type->extent &&
        element_bytes % type->extent == 0)
        return type;
    const struct basic *basic = basic_find(type->basic), *index;
    if (!basic && !(basic_split_pair(type->basic, &basic, &index) && basic == index))
        basic = NULL;
    if (!basic || element_bytes % basic->size != 0)
        call_unsupported("a datatype that cuts across the elements of a strided array section");
    return datatype_predefined((MPI_Datatype)basic->handle);
}

static bool lay_out(struct section_layout *layout, struct buffer buffer)
{
    if (buffer_bytes(buffer) / layout->unit->size > layout->section_bytes)
        return false;
    layout->blocks =
        memory_new((size_t)(buffer_bytes(buffer) / layout->unit->size), sizeof *layout->blocks);
    buffer.address = NULL;
    return layout->unit == buffer.type
               ? place_run(layout, 0, buffer.count * buffer.type->extent)
               : buffer_visit(buffer, 0, buffer_bytes(buffer), place_run, layout);
}

/* Each lives until a later call takes its place, by when its own call holds it or is done. */
static void hold_for_call(struct datatype *type, const struct section *section)
{
    static struct datatype *held[CALL_SECTIONS];
    struct datatype **place = &held[section - current->items];
    if (*place)
        object_release(&(*place)->object);
    *place = type;
}

/* A receive needs only what its message fills; one that does not fit is then truncated. */
static void cut_receive(struct buffer *buffer, int64_t section_bytes)
{
    const struct datatype *type = buffer->type;
    int64_t needed = buffer_span(*buffer).end, first_end = type->true_lb + type->true_extent;
    if (needed <= section_bytes || first_end > section_bytes || type->extent <= 0)
        return;
    call_fault(RULE_RECEIVE_COUNT_TOO_LARGE, .argument = "the array section",
               .items = DECIMAL(buffer->count), .datatype = datatype_name(type),
               .bytes = DECIMAL(needed), .room = DECIMAL(section_bytes), .variable = NULL,
               .block_bytes = NULL);
    buffer->count = (section_bytes - first_end) / type->extent + 1;
}

int section_lay(struct buffer *buffer)
{
    struct section *section = section_at(buffer->address);
    if (!section || section->copy || buffer_bytes(*buffer) == 0 ||
        descriptor_is_contiguous(section->descriptor))
        return MPI_SUCCESS;

    const struct descriptor *descriptor = section->descriptor;
    struct section_layout layout = {
        descriptor, element_count(descriptor) * descriptor_element_bytes(descriptor),
        unit_of(buffer->type, descriptor_element_bytes(descriptor))};
    if (section->flags & BUFFER_WRITTEN && call_current()->info->flags & CALL_RECEIVES)
        cut_receive(buffer, layout.section_bytes);
    if (!lay_out(&layout, *buffer)) {
        free(layout.blocks);
        return call_fault(RULE_SECTION_TOO_SMALL, .items = DECIMAL(buffer->count),
                          .datatype = datatype_name(buffer->type),
                          .room = DECIMAL(layout.section_bytes));
    }
    buffer->type = typemap_new(layout.blocks, layout.block_count, 1, 0);
    buffer->type->committed = true;
    buffer->count = 1;
    hold_for_call(buffer->type, section);
    return MPI_SUCCESS;
}

#include "checker/buffers/members.h"

#include "checker/symbols/debug_info.h"

#include <dwarf.h>

enum { NESTING_LIMIT = 64 };

/* What lies at some offset of a struct. */
struct struct_position {
    enum { SPOT_UNKNOWN, SPOT_PADDING, SPOT_MEMBER } kind;
    const char *member;
    Dwarf_Die type;
    int64_t offset;      /* within `type` */
    int64_t array_bytes; /* from here to the end of the innermost member, if that is an array */
};

static int64_t size_of(Dwarf_Die *type)
{
    Dwarf_Word bytes;
    return dwarf_aggregate_size(type, &bytes) == 0 ? (int64_t)bytes : 0;
}

static bool is_struct(Dwarf_Die *type)
{
    return type_peel(type) &&
           (dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_class_type);
}

/* Padding at the end is unknown ground: a derived class or an open array may use it. */
static struct struct_position enter_struct(struct struct_position outer)
{
    struct struct_position result = {SPOT_UNKNOWN};
    Dwarf_Die child;
    for (int end = dwarf_child(&outer.type, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_hasattr(&child, DW_AT_bit_size))
            return (struct struct_position){SPOT_UNKNOWN};
        Dwarf_Die type = child;
        if (!dwarf_hasattr(&child, DW_AT_data_member_location) || !type_follow(&type))
            continue;
        int64_t offset =
            outer.offset - (int64_t)debug_info_number(&child, DW_AT_data_member_location);
        if (offset >= 0 && offset < size_of(&type))
            return (struct struct_position){SPOT_MEMBER, dwarf_diename(&child), type, offset};
        if (size_of(&type) == 0 || dwarf_tag(&type) == DW_TAG_reference_type)
            return (struct struct_position){SPOT_UNKNOWN};
        if (offset < 0)
            result.kind = SPOT_PADDING;
    }
    return result;
}

static struct struct_position spot_at(Dwarf_Die type, int64_t offset)
{
    struct struct_position spot = {SPOT_MEMBER, NULL, type, offset};
    for (int depth = 0; depth < NESTING_LIMIT && spot.kind == SPOT_MEMBER; depth++) {
        if (is_struct(&spot.type)) {
            spot = enter_struct(spot);
        } else if (dwarf_tag(&spot.type) != DW_TAG_array_type) {
            return spot;
        } else {
            spot.array_bytes = larger(spot.array_bytes, size_of(&spot.type) - spot.offset);
            if (type_follow(&spot.type) && size_of(&spot.type) > 0)
                spot.offset %= size_of(&spot.type);
            else
                spot.kind = SPOT_UNKNOWN;
        }
    }
    return spot;
}

/* Sets `*alike` to the bytes of this value and of the next ones that would fare the same. */
static struct misfit compare_value(Dwarf_Die type, int64_t offset, struct element given,
                                   int64_t *alike)
{
    struct struct_position spot = spot_at(type, offset % size_of(&type));
    struct misfit misfit = {ELEMENT_FITS, offset, given.name, spot.member};
    *alike = larger(spot.array_bytes / given.bytes, 1) * given.bytes;
    if (spot.kind == SPOT_PADDING)
        misfit.fit = ELEMENT_DIFFERS;
    struct element declared =
        spot.kind == SPOT_MEMBER ? type_element(spot.type) : (struct element){ELEMENT_UNKNOWN};
    /* An array of bytes may hold anything. */
    if (declared.name && (declared.bytes > 1 || spot.array_bytes == 0)) {
        bool aligned = declared.bytes > 1 && spot.offset % declared.bytes == 0;
        misfit.declared = declared.name;
        misfit.fit = aligned ? element_fit(declared, given, given.bytes) : ELEMENT_DIFFERS;
    }
    return misfit;
}

struct misfit members_compare(Dwarf_Die type, const struct buffer_field fields[], int count)
{
    struct misfit worst = {ELEMENT_FITS};
    /* A Fortran argument names its whole array. */
    if (type_peel(&type) && dwarf_tag(&type) == DW_TAG_array_type)
        type_follow(&type);
    int64_t size = is_struct(&type) ? size_of(&type) : 0;
    for (int i = 0; i < count; i++) /* an element that leaves the struct joins several objects */
        if (fields[i].offset < 0 || size == 0 ||
            (!fields[i].repeats && (int64_t)fields[i].offset + fields[i].bytes > size))
            return worst;

    for (int i = 0; i < count; i++) {
        struct element given = element_of_datatype(fields[i].basic);
        if (given.kind == ELEMENT_UNKNOWN || given.bytes == 1)
            continue;
        int64_t end = (int64_t)fields[i].offset + smaller(fields[i].bytes, size);
        for (int64_t at = fields[i].offset, alike; at + given.bytes <= end; at += alike) {
            struct misfit misfit = compare_value(type, at, given, &alike);
            if (misfit.fit > worst.fit)
                worst = misfit;
        }
    }
    worst.is_partial = count == BUFFER_FIELDS && !fields[count - 1].repeats;
    return worst;
}

#include "checker/buffers/members.h"

#include <dwarf.h>

enum { NESTING_LIMIT = 16, VALUES_PER_FIELD = 16 };

enum spot { AT_MEMBER, AT_NO_MEMBER, AT_UNKNOWN };

/* A place inside a value of some type. */
struct inside {
    Dwarf_Die type;
    int64_t offset;
    const char *member;
    bool in_array;
};

/* Moves into the member that holds the offset. */
static enum spot enter_member(struct inside *inside)
{
    Dwarf_Die child;
    for (int end = dwarf_child(&inside->type, &child); !end;
         end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            dwarf_hasattr(&child, DW_AT_declaration))
            continue;
        Dwarf_Attribute attribute;
        Dwarf_Die type = child;
        Dwarf_Word start, bytes;
        if (dwarf_hasattr(&child, DW_AT_bit_size) || !type_follow(&type) ||
            dwarf_formudata(dwarf_attr(&child, DW_AT_data_member_location, &attribute), &start) ||
            dwarf_aggregate_size(&type, &bytes) != 0 || bytes == 0)
            return AT_UNKNOWN;
        if ((Dwarf_Word)inside->offset - start < bytes && (tag == DW_TAG_member || bytes > 1)) {
            *inside = (struct inside){type, inside->offset - (int64_t)start, dwarf_diename(&child)};
            return AT_MEMBER;
        }
    }
    return AT_NO_MEMBER;
}

static enum spot enter_array(struct inside *inside)
{
    Dwarf_Word bytes;
    if (!type_follow(&inside->type) || dwarf_aggregate_size(&inside->type, &bytes) != 0 ||
        bytes == 0)
        return AT_UNKNOWN;
    inside->offset %= (int64_t)bytes;
    inside->in_array = true;
    return AT_MEMBER;
}

/* Goes down to the number that holds the offset. */
static enum spot descend(struct inside *inside)
{
    enum spot kind = AT_MEMBER;
    for (int depth = 0; depth < NESTING_LIMIT && kind == AT_MEMBER; depth++) {
        if (!type_peel(&inside->type))
            return AT_UNKNOWN;
        if (type_is_structure(&inside->type))
            kind = enter_member(inside);
        else if (dwarf_tag(&inside->type) == DW_TAG_array_type)
            kind = enter_array(inside);
        else
            return AT_MEMBER;
    }
    return kind == AT_MEMBER ? AT_UNKNOWN : kind;
}

static struct misfit judge(Dwarf_Die structure, int64_t offset, struct element given)
{
    struct inside inside = {structure, offset};
    enum spot kind = descend(&inside);
    struct element declared = type_element(inside.type);
    struct misfit misfit = {ELEMENT_DIFFERS, offset, given.name};
    if (kind == AT_NO_MEMBER)
        return misfit;
    if (kind == AT_UNKNOWN || declared.kind == ELEMENT_UNKNOWN || !inside.member ||
        (declared.bytes == 1 && inside.in_array))
        return (struct misfit){ELEMENT_FITS};
    if (inside.offset % declared.bytes != 0)
        return misfit;
    misfit.member = inside.member;
    misfit.declared = declared.name;
    if (declared.bytes == given.bytes)
        misfit.fit = element_fit(declared, given, given.bytes);
    return misfit;
}

struct misfit members_misfit(Dwarf_Die structure, const struct use_field *fields, int count)
{
    struct misfit worst = {ELEMENT_FITS};
    int64_t size = dwarf_bytesize(&structure);
    for (const struct use_field *field = fields; field < fields + count; field++) {
        struct element given = element_of_datatype(field->basic);
        if (given.kind == ELEMENT_UNKNOWN || given.kind == ELEMENT_CHARACTER || field->offset < 0)
            continue;
        int64_t end = field->offset + smaller(field->bytes, VALUES_PER_FIELD * given.bytes);
        for (int64_t offset = field->offset; offset < smaller(end, size); offset += given.bytes) {
            struct misfit misfit = judge(structure, offset, given);
            if (misfit.fit > worst.fit)
                worst = misfit;
        }
    }
    return worst;
}

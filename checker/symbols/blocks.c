/* dwarf_getscopes would miss the functions inside Fortran modules and other functions, and reads
 * the unit again for each address. */
#include "checker/symbols/blocks.h"

#include "core/common/intervals.h"

#include <dwarf.h>

struct code_block {
    Dwarf_Die entry;
    const struct code_block *outer;
    int depth;
};

struct code_range {
    struct interval interval;
    const struct code_block *block;
};

static bool add_stretches(struct intervals *index, struct code_block *block)
{
    bool has_code = false;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&block->entry, at, &base, &start, &end)) > 0;) {
        struct code_range *stretch = g_new(struct code_range, 1);
        *stretch = (struct code_range){{.range = {(intptr_t)start, (intptr_t)end}}, block};
        intervals_add(index, &stretch->interval);
        has_code = true;
    }
    return has_code;
}

/* Returns whether there is code in the entry. */
static bool add_block(struct intervals *index, Dwarf_Die *entry, const struct code_block *outer)
{
    struct code_block *block = g_new(struct code_block, 1);
    *block = (struct code_block){*entry, outer, outer ? outer->depth + 1 : 0};
    bool has_code = false;
    Dwarf_Die child;
    for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child))
        has_code |= add_block(index, &child, block);
    has_code |= dwarf_tag(entry) != DW_TAG_label && add_stretches(index, block);
    if (!has_code)
        g_free(block);
    return has_code;
}

static const struct intervals *index_of(Dwarf_Die *unit)
{
    static GHashTable *indices;
    if (!indices)
        indices = g_hash_table_new(NULL, NULL);
    struct intervals *index = g_hash_table_lookup(indices, unit->addr);
    if (!index) {
        index = g_new0(struct intervals, 1);
        add_block(index, unit, NULL);
        g_hash_table_insert(indices, unit->addr, index);
    }
    return index;
}

static bool keep_innermost(void *context, struct interval *interval)
{
    const struct code_block **innermost = context;
    const struct code_block *block = CONTAINER_OF(interval, struct code_range, interval)->block;
    if (!*innermost || block->depth > (*innermost)->depth)
        *innermost = block;
    return true;
}

GArray *blocks_around(Dwarf_Die *unit, Dwarf_Addr address)
{
    const struct code_block *block = NULL;
    intervals_visit(index_of(unit), (struct range){(intptr_t)address, (intptr_t)address + 1},
                    keep_innermost, (void *)&block);
    GArray *entries = g_array_new(false, false, sizeof(Dwarf_Die));
    for (; block; block = block->outer)
        g_array_append_val(entries, block->entry);
    return entries;
}

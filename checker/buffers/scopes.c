#include "checker/buffers/scopes.h"

#include "checker/buffers/locations.h"
#include "checker/symbols/blocks.h"
#include "checker/symbols/debug_info.h"

#include <dwarf.h>

enum { NESTING_LIMIT = 64 };
enum { FORTRAN_2018 = 0x2d }; /* older headers lack this language */

/* A place in the code, and what is needed to read the variables around it. */
struct position {
    Dwarf_Addr pc;
    int line; /* that the scope being read has reached */
    struct frame_layout frame;
    bool in_frame; /* the scope belongs to the function that owns the stack frame */
    bool visible;
};

bool type_follow(Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(type, DW_AT_type, &attribute), type);
}

bool type_peel(Dwarf_Die *type)
{
    if (dwarf_peel_type(type, type) != 0)
        return false;
    return dwarf_tag(type) != DW_TAG_reference_type ||
           (type_follow(type) && dwarf_peel_type(type, type) == 0);
}

struct element type_element(Dwarf_Die type)
{
    static const enum element_kind KINDS[] = {
        [DW_ATE_boolean] = ELEMENT_INTEGER,   [DW_ATE_complex_float] = ELEMENT_REAL,
        [DW_ATE_float] = ELEMENT_REAL,        [DW_ATE_signed] = ELEMENT_SIGNED,
        [DW_ATE_unsigned] = ELEMENT_UNSIGNED,
    };
    for (int depth = 0; depth < NESTING_LIMIT && type_peel(&type); depth++) {
        struct element element = {.bytes = dwarf_bytesize(&type), .name = dwarf_diename(&type)};
        Dwarf_Word encoding = debug_info_number(&type, DW_AT_encoding);
        if (dwarf_tag(&type) == DW_TAG_enumeration_type)
            return (struct element){ELEMENT_INTEGER, element.bytes, "enum"};
        if (dwarf_tag(&type) == DW_TAG_base_type && encoding < COUNT_OF(KINDS) && element.name) {
            element.kind = KINDS[encoding];
            element.bytes /= encoding == DW_ATE_complex_float ? 2 : 1;
            return element;
        }
        if (dwarf_tag(&type) != DW_TAG_array_type || !type_follow(&type))
            break;
    }
    return (struct element){ELEMENT_UNKNOWN};
}

static void add_variable(struct scope *scope, Dwarf_Die *die, const struct position *position)
{
    struct variable variable = {.name = dwarf_diename(die), .type = *die};
    if (!variable.name || !type_follow(&variable.type))
        return;

    /* One that is declared further down may lend its room to another until then. */
    if (position->in_frame && dwarf_tag(die) == DW_TAG_variable &&
        debug_info_number(die, DW_AT_decl_line) > (Dwarf_Word)position->line)
        return;

    struct variable_place place =
        variable_place_of(die, position->in_frame ? &position->frame : NULL);
    if (place.origin == ORIGINS && position->in_frame)
        place = (struct variable_place){ORIGIN_NAME, place_of_name(variable.name)};
    Dwarf_Word bytes;
    variable.line = (int)debug_info_number(die, DW_AT_decl_line);
    variable.is_in_frame = position->in_frame;
    variable.visible = position->visible;
    variable.origin = place.origin;
    variable.start = place.offset;
    variable.bytes = dwarf_aggregate_size(&variable.type, &bytes) == 0 ? (int64_t)bytes : 0;
    g_array_append_val(scope->variables, variable);
}

/* Never freed. Most children of an optimised function are its calls, and each asks for this. */
static const GArray *declared_in(Dwarf_Die *parent)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    GArray *declared = g_hash_table_lookup(known, parent->addr);
    if (declared)
        return declared;
    declared = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_variable || dwarf_tag(&child) == DW_TAG_formal_parameter)
            g_array_append_val(declared, child);
    g_hash_table_insert(known, parent->addr, declared);
    return declared;
}

static void add_variables(struct scope *scope, Dwarf_Die *parent, const struct position *position)
{
    const GArray *declared = declared_in(parent);
    for (guint i = 0; i < declared->len; i++)
        add_variable(scope, &g_array_index(declared, Dwarf_Die, i), position);
}

static void read_scopes(struct scope *scope, Dwfl_Module *module, Dwarf_Die *unit,
                        struct position position)
{
    g_autoptr(GArray) chain = blocks_around(unit, position.pc);
    for (guint i = chain->len; i-- > 0;)
        if (dwarf_tag(&g_array_index(chain, Dwarf_Die, i)) == DW_TAG_subprogram)
            position.frame =
                frame_layout_of(module, unit, &g_array_index(chain, Dwarf_Die, i), position.pc);

    for (guint i = 0; i < chain->len; i++) {
        Dwarf_Die *die = &g_array_index(chain, Dwarf_Die, i);
        position.visible |= i == chain->len - 1;
        add_variables(scope, die, &position);
        if (dwarf_tag(die) == DW_TAG_subprogram)
            position.in_frame = false;
        if (dwarf_tag(die) == DW_TAG_inlined_subroutine) {
            position.visible = false;
            position.line = (int)debug_info_number(die, DW_AT_call_line);
        }
    }
}

static bool is_fortran(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08 || language == FORTRAN_2018;
}

static struct scope *read_scope(const struct site_frame *frame)
{
    struct scope *scope = g_new0(struct scope, 1);
    scope->variables = g_array_new(false, false, sizeof(struct variable));

    struct position position = {.pc = frame->offset - 1,
                                .frame = {.base = {ORIGINS}, .stack_pointer = {ORIGINS}},
                                .in_frame = true,
                                .visible = true};
    Dwarf_Die *unit = frame->line ? NULL : debug_info_unit(frame->path, &position.pc);
    if (!unit)
        return scope;
    dwarf_lineno(dwarf_getsrc_die(unit, position.pc), &position.line);
    Dwarf_Die whole = debug_info_whole_unit(unit);
    scope->fortran = is_fortran(&whole);
    read_scopes(scope, debug_info_module(frame->path), &whole, position);
    return scope;
}

const struct scope *scope_at(const struct site_frame *frame)
{
    static GHashTable *scopes;
    if (!scopes)
        scopes = g_hash_table_new(NULL, NULL);
    struct scope *scope = g_hash_table_lookup(scopes, frame);
    if (!scope) {
        scope = read_scope(frame);
        g_hash_table_insert(scopes, (gpointer)frame, scope);
    }
    return scope;
}

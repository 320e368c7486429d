#include "checker/buffers/spelling.h"

#include "checker/buffers/scopes.h"
#include "checker/symbols/source.h"

#include <dwarf.h>
#include <string.h>

enum { STATEMENT_LINES = 12 };

static const struct parameter {
    const char *call, *name;
    unsigned position, datatype_position;
} PARAMETERS[] = {
#include "checker/buffer_positions.h"
};

static const struct parameter *find_parameter(const char *call, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++)
        if (g_str_equal(PARAMETERS[i].call, call) && g_str_equal(PARAMETERS[i].name, name))
            return &PARAMETERS[i];
    return NULL;
}

static const char *line_at(const struct frame *frame, int line)
{
    return source_line(&(struct frame){.path = frame->path, .line = line});
}

/* The text after the call's opening bracket. A C compiler gives a statement's first line, and
 * gfortran its last. NULL if a macro makes the call, or if the line has it twice. */
static char *text_after_call(const struct frame *frame, const char *call, bool fortran)
{
    g_autofree char *pattern = g_strdup_printf("\\b%s(?:_c)?\\s*\\(", call);
    int earliest = fortran ? MAX(frame->line - STATEMENT_LINES, 1) : frame->line;
    for (int first = frame->line; first >= earliest; first--) {
        const char *line = line_at(frame, first);
        g_auto(GStrv) parts =
            g_regex_split_simple(pattern, line ? line : "", G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (g_strv_length(parts) == 2) {
            GString *text = g_string_new(parts[1]);
            for (int next = first + 1; next <= first + STATEMENT_LINES; next++)
                if ((line = line_at(frame, next)))
                    g_string_append_printf(text, " %s", line);
            return g_string_free(text, false);
        }
        if (!line || g_regex_match_simple("\\bcall\\b", line, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            break;
    }
    return NULL;
}

/* The first of `stops` that is outside all brackets, or the end. */
static const char *skip_to(const char *text, const char *stops)
{
    for (int depth = 0; *text && (depth > 0 || !strchr(stops, *text)); text++)
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    return text;
}

static char *nth_argument(const char *text, unsigned position, bool fortran)
{
    for (; position > 0; position--) {
        text = skip_to(text, ",)");
        if (*text++ != ',')
            return NULL;
    }
    char *argument = g_strndup(text, skip_to(text, ",)") - text);
    return g_strstrip(fortran ? g_strdelimit(argument, "&", ' ') : argument);
}

static bool take(const char **text, const char *token)
{
    *text += strspn(*text, " \t");
    bool found = g_str_has_prefix(*text, token);
    *text += found ? strlen(token) : 0;
    return found;
}

static char *take_name(const char **text, bool fortran)
{
    take(text, "");
    size_t length = strspn(*text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    *text += length;
    return fortran ? g_ascii_strdown(*text - length, (gssize)length)
                   : g_strndup(*text - length, length);
}

/* Looks at the children with that tag; a NULL name takes the first. Returns how many it saw. */
static int find_child(Dwarf_Die *parent, int tag, const char *name, Dwarf_Die *found)
{
    int count = 0;
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == tag && (!name || !g_strcmp0(dwarf_diename(&child), name)) &&
            count++ == 0)
            *found = child;
    return count;
}

static bool enter_child(Dwarf_Die *type, int tag, const char *name)
{
    Dwarf_Die parent = *type;
    return type_peel(&parent) && find_child(&parent, tag, name, type) && type_follow(type);
}

static bool enter_container(Dwarf_Die *type)
{
    const char *name = type_peel(type) ? dwarf_diename(type) : NULL;
    return name && (g_str_has_prefix(name, "vector<") || g_str_has_prefix(name, "array<")) &&
           enter_child(type, DW_TAG_template_type_parameter, NULL);
}

/* An expression's type so far. One array type has all the dimensions, so count those used up. */
struct expression_type {
    Dwarf_Die type;
    int subscripts;
};

static bool dereference(struct expression_type *value)
{
    if (!type_peel(&value->type))
        return false;
    if (dwarf_tag(&value->type) == DW_TAG_pointer_type)
        return type_follow(&value->type);
    if (dwarf_tag(&value->type) != DW_TAG_array_type)
        return enter_container(&value->type);
    if (++value->subscripts < find_child(&value->type, DW_TAG_subrange_type, NULL, &(Dwarf_Die){0}))
        return true;
    value->subscripts = 0;
    return type_follow(&value->type);
}

static bool take_suffixes(const char **text, struct expression_type *value, bool fortran)
{
    for (bool known = true; known;) {
        if (take(text, fortran ? "(" : "[")) {
            *text = skip_to(*text, ")]");
            known = take(text, fortran ? ")" : "]") && (fortran || dereference(value));
        } else if (!take(text, ".data()") && (take(text, ".") || take(text, "%") ||
                                              (take(text, "->") && dereference(value)))) {
            g_autofree char *member = take_name(text, fortran);
            known = enter_child(&value->type, DW_TAG_member, member);
        } else {
            return true;
        }
    }
    return false;
}

static const struct variable *find_variable(const struct scope *scope, const char *name)
{
    for (guint i = 0; i < scope->variables->len; i++) {
        const struct variable *variable = &g_array_index(scope->variables, struct variable, i);
        if (variable->visible && g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}

/* Understands x, &x, p + n, a[i], s.m, p->m, v.data(), and Fortran's a(i) and s%m. */
static bool find_type(const char *text, const struct scope *scope, Dwarf_Die *type)
{
    if (!take(&text, "(void *)"))
        take(&text, "(void*)");
    bool by_address = take(&text, "&") || scope->fortran;
    g_autofree char *name = take_name(&text, scope->fortran);
    const struct variable *variable = find_variable(scope, name);
    if (!variable)
        return false;

    struct expression_type value = {variable->type};
    bool known = take_suffixes(&text, &value, scope->fortran) &&
                 (*text == '\0' || (*text == '+' && !scope->fortran)) &&
                 (by_address || dereference(&value));
    *type = value.type;
    return known;
}

/* Fortran's `datatype = MPI_REAL`. */
static const char *intern_without_keyword(const char *argument)
{
    const char *rest = argument;
    g_free(take_name(&rest, false));
    bool has_keyword = take(&rest, "=") && !take(&rest, "=");
    return g_intern_string(has_keyword ? rest : argument);
}

struct spelling spelling_parse(const char *text, const struct scope *scope, unsigned position,
                               unsigned datatype_position)
{
    g_autofree char *buffer = nth_argument(text, position, scope->fortran);
    g_autofree char *datatype = nth_argument(text, datatype_position, scope->fortran);
    if (!buffer || !datatype)
        return (struct spelling){0};
    struct spelling spelling = {.datatype = intern_without_keyword(datatype),
                                .text = intern_without_keyword(buffer)};
    spelling.expression = find_type(buffer, scope, &spelling.type) ? spelling.text : NULL;
    Dwarf_Die peeled = spelling.type;
    spelling.holds_pointers = spelling.expression && !scope->fortran && type_peel(&peeled) &&
                              dwarf_tag(&peeled) == DW_TAG_pointer_type;
    return spelling;
}

static struct spelling read_spelling(const struct site *site, const struct parameter *parameter)
{
    const struct scope *scope = scope_at(&site->frames[0]);
    if (scope->variables->len == 0 && !scope->fortran)
        return (struct spelling){0};
    const struct backtrace *backtrace = symbols_backtrace(site);
    if (backtrace->count == 0 || !backtrace->frames[0].path)
        return (struct spelling){0};
    g_autofree char *text = text_after_call(&backtrace->frames[0], site->call, scope->fortran);
    return text ? spelling_parse(text, scope, parameter->position, parameter->datatype_position)
                : (struct spelling){0};
}

const struct spelling *spelling_of(const struct site *site, const char *argument)
{
    static GHashTable *sites; /* each has a table of its arguments */
    if (!sites)
        sites = g_hash_table_new(NULL, NULL);
    GHashTable *arguments = g_hash_table_lookup(sites, site);
    if (!arguments) {
        arguments = g_hash_table_new(g_str_hash, g_str_equal);
        g_hash_table_insert(sites, (gpointer)site, arguments);
    }
    struct spelling *spelling = g_hash_table_lookup(arguments, argument);
    if (!spelling) {
        const struct parameter *parameter = find_parameter(site->call, argument);
        spelling = g_new0(struct spelling, 1);
        if (parameter && site->frame_count > 0)
            *spelling = read_spelling(site, parameter);
        g_hash_table_insert(arguments, g_strdup(argument), spelling);
    }
    return spelling;
}

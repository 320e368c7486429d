#include "checker/buffers/wildcards.h"

#include "checker/symbols/debug_info.h"
#include "checker/symbols/source.h"

#include <dwarf.h>

static bool has_child(Dwarf_Die *parent, bool (*wanted)(Dwarf_Die *child))
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child))
        if (wanted(&child))
            return true;
    return false;
}

static bool is_any_source(Dwarf_Die *die)
{
    if (dwarf_tag(die) == DW_TAG_enumeration_type)
        return has_child(die, is_any_source);
    return g_strcmp0(dwarf_diename(die), "MPI_ANY_SOURCE") == 0;
}

static bool is_standard_handle(Dwarf_Die *die)
{
    return g_strcmp0(dwarf_diename(die), "MPI_ABI_Comm") == 0;
}

static bool is_main(Dwarf_Die *die)
{
    return g_strcmp0(dwarf_diename(die), "main") == 0;
}

/* Whether the unit's own files can be read, and do not have the name. */
static bool sources_lack_wildcard(Dwarf_Die *unit)
{
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(unit, &files, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = dwarf_filesrc(files, i, NULL, NULL);
        if (g_str_equal(name, "???") || g_str_has_suffix(name, "/mpi.h"))
            continue;
        const GPtrArray *lines = source_lines(debug_info_source_path(unit, name));
        if (lines->len == 0)
            return false;
        for (guint line = 0; line < lines->len; line++)
            if (strstr(lines->pdata[line], "MPI_ANY_SOURCE"))
                return false;
    }
    return true;
}

/* GCC describes an enumerator whenever C code names it. clang leaves out one that it has folded
 * into a larger constant, so its word is not enough. */
static bool is_silent_on_wildcard(Dwarf_Die *skeleton, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    if (!producer || has_child(unit, is_any_source))
        return false;
    if (g_str_has_prefix(producer, "GNU C"))
        return g_ascii_isdigit(producer[5]);
    int language = dwarf_srclang(unit);
    return strstr(producer, "clang") && (language == DW_LANG_C99 || language == DW_LANG_C11) &&
           sources_lack_wildcard(skeleton);
}

static bool never_names_wildcard(const char *path)
{
    Dwfl_Module *module = debug_info_module(path);
    bool has_main = false, uses_header = false;
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; module && (unit = dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Die whole = debug_info_whole_unit(unit);
        if (!is_silent_on_wildcard(unit, &whole))
            return false;
        has_main |= has_child(&whole, is_main);
        uses_header |= has_child(&whole, is_standard_handle);
    }
    return has_main && uses_header;
}

static bool is_suspect(const struct site *site)
{
    if (site->frame_count == 0 || site->frames[0].line)
        return false;
    Dwarf_Addr address = site->frames[0].offset - 1;
    return never_names_wildcard(site->frames[0].path) &&
           debug_info_unit(site->frames[0].path, &address);
}

void inspect_wildcard(const struct world *world, const struct operation *receive)
{
    static GHashTable *verdicts; /* by site: the site itself if it is suspect */
    if (!verdicts)
        verdicts = g_hash_table_new(NULL, NULL);
    gpointer site = (gpointer)receive->site, suspect;
    if (!g_hash_table_lookup_extended(verdicts, site, NULL, &suspect)) {
        suspect = site && is_suspect(site) ? site : NULL;
        g_hash_table_insert(verdicts, site, suspect);
    }
    if (suspect)
        world_fault(world, RULE_ACCIDENTAL_WILDCARD, operation_location(receive));
}

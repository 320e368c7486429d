#include "checker/symbols/debug_info.h"

#include "checker/symbols/blocks.h"
#include "checker/symbols/mentions.h"
#include "checker/symbols/names.h"
#include "core/common/intervals.h"

#include <dwarf.h>

/* libdw would otherwise ask the servers that this variable names. */
static int find_local_debug_info(Dwfl_Module *module, void **data, const char *name,
                                 Dwarf_Addr base, const char *file, const char *link,
                                 GElf_Word checksum, char **found)
{
    g_autofree char *servers = g_strdup(g_getenv("DEBUGINFOD_URLS"));
    g_unsetenv("DEBUGINFOD_URLS");
    int descriptor =
        dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);
    if (servers)
        g_setenv("DEBUGINFOD_URLS", servers, true);
    return descriptor;
}

struct module {
    Dwfl *library_state;
    Dwfl_Module *handle; /* NULL if the file cannot be read */
};

Dwfl_Module *debug_info_module(const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_local_debug_info};
    static GHashTable *modules;
    if (!modules)
        modules = g_hash_table_new(g_str_hash, g_str_equal);

    struct module *module = g_hash_table_lookup(modules, path);
    if (!module) {
        module = g_new0(struct module, 1);
        module->library_state = dwfl_begin(&callbacks);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            module->handle = dwfl_report_elf(module->library_state, path, path, -1, 0, true);
        dwfl_report_end(module->library_state, NULL, NULL);
        g_hash_table_insert(modules, g_strdup(path), module);
    }
    return module->handle;
}

static const char *text_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

Dwarf_Word debug_info_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) == 0 ? number
                                                                                        : 0;
}

static const char *function_name(Dwarf_Die *function)
{
    const char *mangled = text_attribute(function, DW_AT_linkage_name);
    bool is_cxx = mangled && g_str_has_prefix(mangled, "_Z");
    return name_of_symbol(is_cxx ? mangled : text_attribute(function, DW_AT_name));
}

static void find_functions(Dwarf_Die *unit, Dwarf_Addr address, GArray *functions)
{
    g_autoptr(GArray) scopes = blocks_around(unit, address);
    for (guint i = 0; i < scopes->len; i++) {
        Dwarf_Die *scope = &g_array_index(scopes, Dwarf_Die, i);
        if (dwarf_tag(scope) == DW_TAG_subprogram || dwarf_tag(scope) == DW_TAG_inlined_subroutine)
            g_array_append_val(functions, *scope);
    }
}

Dwarf_Die *debug_info_unit(const char *module_path, Dwarf_Addr *address)
{
    Dwfl_Module *module = debug_info_module(module_path);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module ? dwfl_module_addrdie(module, *address, &bias) : NULL;
    /* That needs an address table, which clang does not write. */
    if (module && (!unit || dwarf_haspc(unit, *address - bias) != 1))
        for (unit = dwfl_module_nextcu(module, NULL, &bias);
             unit && dwarf_haspc(unit, *address - bias) != 1;)
            unit = dwfl_module_nextcu(module, unit, &bias);
    *address -= bias;
    return unit;
}

const char *debug_info_source_path(Dwarf_Die *unit, const char *file)
{
    if (!file)
        return NULL;
    const char *folder = text_attribute(unit, DW_AT_comp_dir);
    g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(file, base);
    return g_intern_string(path);
}

static struct frame inlining_place(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Files *files;
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return (struct frame){0};
    const char *file =
        dwarf_filesrc(files, debug_info_number(inlined, DW_AT_call_file), NULL, NULL);
    return (struct frame){.path = debug_info_source_path(unit, file),
                          .line = (int)debug_info_number(inlined, DW_AT_call_line)};
}

Dwarf_Die debug_info_whole_unit(Dwarf_Die *unit)
{
    uint8_t type;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                    type == DW_UT_skeleton && split.addr;
    return is_split ? split : *unit;
}

struct symbol {
    struct interval interval;
    const char *name;
    int precedence; /* among the names of one function */
};

/* libdw's own search reads the whole table for each address. It also falls back on an earlier label
 * without a size, which in stripped code is another function's. */
static const struct intervals *symbols_of(Dwfl_Module *module)
{
    void **index;
    dwfl_module_info(module, &index, NULL, NULL, NULL, NULL, NULL, NULL);
    if (*index)
        return *index;
    *index = g_new0(struct intervals, 1);
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &entry, &start, NULL, NULL, NULL);
        if (!name || entry.st_shndx == SHN_UNDEF || GELF_ST_TYPE(entry.st_info) != STT_FUNC)
            continue;
        struct range range = {(intptr_t)start, (intptr_t)(start + entry.st_size)};
        if (range.end <= range.start)
            continue;
        int binding = GELF_ST_BIND(entry.st_info);
        struct symbol symbol = {
            {.range = range}, name, (binding != STB_LOCAL) + (binding == STB_GLOBAL)};
        intervals_add(*index, g_memdup2(&symbol, sizeof symbol));
    }
    return *index;
}

static bool keep_best_symbol(void *context, struct interval *interval)
{
    const struct symbol **best = context, *symbol = CONTAINER_OF(interval, struct symbol, interval);
    if (!*best || symbol->precedence > (*best)->precedence)
        *best = symbol;
    return true;
}

static const char *symbol_around(Dwfl_Module *module, Dwarf_Addr address)
{
    const struct symbol *best = NULL;
    intervals_visit(symbols_of(module), (struct range){(intptr_t)address, (intptr_t)address + 1},
                    keep_best_symbol, (void *)&best);
    return best ? name_of_symbol(best->name) : NULL;
}

void debug_info_frames(const char *module_path, uint64_t address, bool names_only, GArray *frames)
{
    Dwfl_Module *module = debug_info_module(module_path);
    Dwarf_Addr in_unit = address;
    Dwarf_Die *unit = names_only ? NULL : debug_info_unit(module_path, &in_unit);

    struct frame frame = {0};
    Dwarf_Die whole;
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, in_unit) : NULL;
    if (line) {
        dwarf_lineno(line, &frame.line);
        frame.path = debug_info_source_path(unit, dwarf_linesrc(line, NULL, NULL));
        whole = debug_info_whole_unit(unit);
        find_functions(&whole, in_unit, functions);
    }
    for (guint i = 0; i < functions->len; i++) {
        Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
        frame.function = function_name(function);
        Dwarf_Addr entry; /* a function as such is shown at its name, and not at its brace */
        if (dwarf_tag(function) == DW_TAG_subprogram && i == 0 &&
            dwarf_entrypc(function, &entry) == 0 && entry == in_unit)
            dwarf_decl_line(function, &frame.line);
        if (i + 1 == functions->len || dwarf_tag(function) != DW_TAG_inlined_subroutine)
            break;
        g_array_append_val(frames, frame);
        frame = inlining_place(&whole, function);
    }
    if (module && !frame.function)
        frame.function = symbol_around(module, address);
    Dwarf_Addr bias;
    Elf *file = module && !names_only ? dwfl_module_getelf(module, &bias) : NULL;
    if (file && !frame.function && !frame.line)
        frame.mention = mention_near(file, address - bias);
    g_array_append_val(frames, frame);
}

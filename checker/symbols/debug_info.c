#include "checker/symbols/debug_info.h"

#include "checker/symbols/blocks.h"

#include <dwarf.h>
#include <string.h>

/* The C++ runtime's demangler, whose header is not C. */
char *demangle(const char *name, char *buffer, size_t *bytes,
               int *status) __asm__("__cxa_demangle");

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

static void drop_parameters(char *name)
{
    int depth = 0;
    for (char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            *at = '\0';
            return;
        }
    }
}

static const char *readable_name(const char *symbol)
{
    if (!symbol)
        return NULL;
    /* Without suffixes such as ".cold", "._omp_fn.0" and "@@GLIBC_2.34". */
    g_autofree char *plain = g_strndup(symbol, strcspn(symbol, ".@"));
    g_autofree char *demangled =
        g_str_has_prefix(plain, "_Z") ? demangle(plain, NULL, NULL, NULL) : NULL;
    if (demangled)
        drop_parameters(demangled);
    return g_intern_string(demangled ? demangled : plain);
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
    return readable_name(is_cxx ? mangled : text_attribute(function, DW_AT_name));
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

/* dwfl_module_addrdie needs an address table, which clang does not write. */
Dwarf_Die *debug_info_unit(const char *module_path, Dwarf_Addr *address)
{
    Dwfl_Module *module = debug_info_module(module_path);
    Dwarf_Die *unit = NULL;
    Dwarf_Addr bias = 0;
    do
        unit = module ? dwfl_module_nextcu(module, unit, &bias) : NULL;
    while (unit && dwarf_haspc(unit, *address - bias) != 1);
    *address -= bias;
    return unit;
}

static const char *source_path(Dwarf_Die *unit, const char *file)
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
    return (struct frame){.path = source_path(unit, file),
                          .line = (int)debug_info_number(inlined, DW_AT_call_line)};
}

void debug_info_frames(const char *module_path, uint64_t address, bool names_only, GArray *frames)
{
    Dwfl_Module *module = debug_info_module(module_path);
    Dwarf_Addr in_unit = address;
    Dwarf_Die *unit = names_only ? NULL : debug_info_unit(module_path, &in_unit);

    struct frame frame = {0};
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, in_unit) : NULL;
    if (line) {
        dwarf_lineno(line, &frame.line);
        frame.path = source_path(unit, dwarf_linesrc(line, NULL, NULL));
        find_functions(unit, in_unit, functions);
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
        frame = inlining_place(unit, function);
    }
    if (module && !frame.function)
        frame.function = readable_name(dwfl_module_addrname(module, address));
    g_array_append_val(frames, frame);
}

#include "checker/report/checks.h"

#include "checker/symbols/debug_info.h"

#include <dwarf.h>

enum { MODULES_NAMED = 3 };

static bool has_dynamic_symbol(Dwfl_Module *module, const char *name)
{
    GElf_Addr bias;
    Elf *elf = dwfl_module_getelf(module, &bias);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
            if (!g_strcmp0(elf_strptr(elf, header.sh_link, symbol.st_name), name))
                return true;
    }
    return false;
}

static bool is_watched(Dwfl_Module *module)
{
    return has_dynamic_symbol(module, "mpisim_watch_start");
}

/* The interpreter is the caller where no script runs, as when mpi4py finalises at exit. */
static bool is_python(const char *path)
{
    Dwfl_Module *module = debug_info_module(path);
    return module && has_dynamic_symbol(module, "Py_FinalizeEx");
}

/* Of split debug information, the .dwo files may have been left behind. */
static bool has_debug_info(Dwfl_Module *module)
{
    Dwarf_Addr bias;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    Dwarf_Die split;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, NULL, &split) == 0;)
        if (type == DW_UT_skeleton && !split.addr)
            return false;
    return dwarf != NULL;
}

/* The checks that depend on how the calling code was built. */
static const struct build_check {
    const char *name, *covers, *needs;
    bool (*is_possible)(Dwfl_Module *module);
    bool matters_to_python;
} build_checks[] = {
    {"loads-and-stores", "loads and stores", "--watch-memory", is_watched, true},
    {"variables", "the types and sizes of variables", "-g", has_debug_info, false},
};

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find(names, name, NULL))
        g_ptr_array_add(names, (void *)name);
}

/* The names of the modules that called MPI and cannot have the check. */
static GPtrArray *modules_without(const struct build_check *check, const GPtrArray *modules)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < modules->len; i++) {
        Dwfl_Module *module = debug_info_module(modules->pdata[i]);
        g_autofree char *name = g_path_get_basename(modules->pdata[i]);
        if (!module || !check->is_possible(module))
            add_once(names, g_intern_string(name));
    }
    return names;
}

static void describe_missing(GString *text, const struct build_check *check, const GPtrArray *names,
                             bool in_python)
{
    g_string_append_printf(text, "%s%s in ", text->len ? "; " : "", check->covers);
    if (in_python)
        g_string_append_printf(text, "Python%s", names->len ? " and in " : "");
    for (guint i = 0; i < MIN(names->len, MODULES_NAMED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len)
        g_string_append_printf(text, "%s (built without %s)",
                               names->len > MODULES_NAMED ? ", ..." : "", check->needs);
}

void checks_compute(struct report *report)
{
    g_autoptr(GPtrArray) sites = sites_seen();
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    bool called_mpi = false, has_python = false;
    for (guint i = 0; i < sites->len; i++) {
        const struct site *site = sites->pdata[i];
        const struct site_frame *caller = *site->call ? symbols_caller(site) : NULL;
        called_mpi |= *site->call != '\0';
        if (caller && caller->line == 0)
            add_once(modules, caller->path);
        else if (caller)
            has_python |= !g_str_has_suffix(caller->path, ".lua");
    }
    if (!called_mpi)
        return;
    for (guint i = modules->len; has_python && i-- > 0;)
        if (is_python(modules->pdata[i]))
            g_ptr_array_remove_index(modules, i);

    for (const struct rule_class *class = rule_classes; class->name; class ++)
        if (!g_str_equal(class->name, rules[RULE_ID_NOT_COVERED].class))
            g_ptr_array_add(report->checks, (void *)class->name);
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(build_checks); i++) {
        const struct build_check *check = &build_checks[i];
        g_autoptr(GPtrArray) without = modules_without(check, modules);
        bool in_python = has_python && check->matters_to_python;
        if (without->len || in_python)
            describe_missing(missing, check, without, in_python);
        else if (modules->len)
            g_ptr_array_add(report->checks, (void *)check->name);
    }
    /* It qualifies a pass, and would only distract from an error. */
    if (missing->len && report_count(report, SEVERITY_ERROR) == 0)
        report_remark(report, CHECKS_MISSING "%s", missing->str);
}

#include "checker/buffers/globals.h"

#include "checker/symbols/debug_info.h"

/* clang links AddressSanitizer into the program, and counts its red zones into symbols' sizes. */
static bool pads_globals(Dwfl_Module *module, int count)
{
    for (int index = 0; index < count; index++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(module, index, &symbol, &address, NULL, NULL, NULL);
        if (!g_strcmp0(name, "__asan_register_globals"))
            return symbol.st_shndx != SHN_UNDEF;
    }
    return false;
}

static struct intervals *read_globals(const char *path)
{
    struct intervals *globals = g_new0(struct intervals, 1);
    Dwfl_Module *module = debug_info_module(path);
    int count = module ? dwfl_module_getsymtab(module) : 0;
    bool is_padded = pads_globals(module, count);
    for (int index = 0; index < count; index++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(module, index, &symbol, &address, NULL, NULL, NULL);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0)
            continue;
        struct global *global = g_new0(struct global, 1);
        global->symbol = name;
        global->is_padded = is_padded;
        global->interval.range =
            (struct range){(intptr_t)symbol.st_value, (intptr_t)(symbol.st_value + symbol.st_size)};
        intervals_add(globals, &global->interval);
    }
    return globals;
}

static bool keep_furthest(void *context, struct interval *interval)
{
    const struct global **best = context;
    if (!*best || interval->range.end > (*best)->interval.range.end)
        *best = CONTAINER_OF(interval, struct global, interval);
    return true;
}

const struct global *global_at(const char *path, int64_t offset)
{
    static GHashTable *modules;
    if (!modules)
        modules = g_hash_table_new(NULL, NULL);
    struct intervals *globals = g_hash_table_lookup(modules, path);
    if (!globals) {
        globals = read_globals(path);
        g_hash_table_insert(modules, (gpointer)path, globals);
    }
    const struct global *best = NULL;
    intervals_visit(globals, (struct range){offset, offset + 1}, keep_furthest, &best);
    return best;
}

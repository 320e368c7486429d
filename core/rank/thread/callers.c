#include "core/rank/thread/callers.h"

#include "core/rank/languages/python.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

static const struct {
    const char *prefix;
    enum caller_kind kind;
} libraries[] = {
    {"libgomp", CALLER_OPENMP},         {"libomp", CALLER_OPENMP},
    {"libiomp", CALLER_OPENMP},         {"libgfortran", CALLER_LIBRARY},
    {"libstdc++", CALLER_LIBRARY},      {"libgcc_s", CALLER_LIBRARY},
    {"libpython", CALLER_LIBRARY},      {"libopenblas", CALLER_POOL},
    {"libscipy_openblas", CALLER_POOL}, {"libjemalloc", CALLER_POOL},
    {"libtcmalloc", CALLER_LIBRARY},
};

static enum caller_kind look_up(const void *address)
{
    struct dl_find_object module;
    if (_dl_find_object((void *)address, &module) != 0)
        return CALLER_PROGRAM;
    const char *name = basename(module.dlfo_link_map->l_name);
    if (!*name && python_is_loaded)
        return CALLER_LIBRARY;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (strncmp(name, libraries[i].prefix, strlen(libraries[i].prefix)) == 0)
            return libraries[i].kind;
    return CALLER_PROGRAM;
}

enum caller_kind caller_kind_of(const void *address)
{
    enum { PAGE_BITS = 12, REMEMBERED = 64 };
    static struct known_page {
        uintptr_t number;
        enum caller_kind kind;
    } pages[REMEMBERED];
    uintptr_t number = (uintptr_t)address >> PAGE_BITS;
    struct known_page *page = &pages[number % REMEMBERED];
    if (page->number != number)
        *page = (struct known_page){number, look_up(address)};
    return page->kind;
}

/* modules.c: which of the program's executable and libraries were built with --watch-memory. */
#include "core/rank/buffers/watch.h"
#include "core/rank/call/memory.h"
#include "core/wire/watch_filter.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

static const struct link_map **watched;
static size_t watched_count;

static const struct link_map *module_at(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : NULL;
}

static bool is_watched(const struct link_map *module)
{
    for (size_t i = 0; i < watched_count; i++)
        if (watched[i] == module)
            return true;
    return false;
}

void mpisim_watch_module(const void *address)
{
    const struct link_map *module = module_at(address);
    if (is_watched(module))
        return;
    watched = memory_resize(watched, watched_count + 1, sizeof(void *));
    watched[watched_count++] = module;
}

const char *watch_unwatched_module(const void *address)
{
    const struct link_map *module = watched_count > 0 ? module_at(address) : NULL;
    if (!module || is_watched(module))
        return NULL;
    return *module->l_name ? basename(module->l_name) : program_invocation_short_name;
}

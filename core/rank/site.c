#include "core/rank/site.h"

#include "core/rank/link.h"
#include "core/rank/memory.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>
#include <uthash.h>

enum { TEXT_BYTES = 8192, RECENT_SITES = 64 };

struct site_key {
    const void *caller;
    const struct call_info *info;
    const void *detail; /* a library's depth on the stack, or a script's file */
    intptr_t line;
};

struct known_site {
    struct site_key key;
    site_id id;
    /* For a call from a library: the program's frame that led to it, or a null slot. */
    struct stack_frame origin;
    struct known_site *other_origin;
    UT_hash_handle hh;
};

static struct {
    struct dl_find_object executable, library;
    script_locator *locate;
    bool keeps_caller;
    site_id count;
    struct known_site *known, *recent[RECENT_SITES];
} sites;

BULKY static char program_path[PATH_MAX];

void site_setup(void)
{
    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        strcpy(program_path, "?");
    _dl_find_object(_r_debug.r_map->l_ld, &sites.executable);
    _dl_find_object(&sites, &sites.library);
}

void mpisim_locate_scripts(script_locator *locate, bool keeps_caller)
{
    sites.locate = locate;
    sites.keeps_caller = keeps_caller;
}

static bool lies_in(const struct dl_find_object *module, const void *address)
{
    return address >= module->dlfo_map_start && address < module->dlfo_map_end;
}

struct text {
    char bytes[TEXT_BYTES];
    size_t used;
};

/* Adds the words as one line, if it fits. */
static void add_line(struct text *text, const char *const *words)
{
    size_t used = text->used;
    for (; *words; words++) {
        size_t length = strlen(*words);
        if (length >= TEXT_BYTES - used)
            return;
        memcpy(text->bytes + used, *words, length);
        used += length;
    }
    text->bytes[used] = '\n';
    text->used = used + 1;
}

static void add_frame(struct text *text, const char *address)
{
    struct dl_find_object module;
    if (lies_in(&sites.library, address) || _dl_find_object((void *)address, &module) != 0)
        return;
    const struct link_map *map = module.dlfo_link_map;
    char offset[DECIMAL_BYTES];
    digits_write(offset, (uintptr_t)address - map->l_addr, 16);
    add_line(text, ARGUMENTS(offset, " ", *map->l_name ? map->l_name : program_path));
}

static site_id define(const char *call_name, const struct stack *stack,
                      const struct script_position *script)
{
    struct text text;
    text.used = 0;
    add_line(&text, ARGUMENTS(call_name));
    for (int i = 0; i < stack->count; i++)
        add_frame(&text, stack->frames[i].address);
    if (script)
        add_line(&text, ARGUMENTS(":", DECIMAL(script->line), " ", script->file));

    struct entry entry = {.type = ENTRY_SITE,
                          .site = ++sites.count,
                          .payload = link_payload_from(text.bytes, text.used)};
    link_write(&entry);
    return entry.site;
}

site_id site_of_stack(const char *call_name, const struct stack *stack)
{
    return define(call_name, stack, NULL);
}

/* The frames from a library's call out to the program's nearest one, which is the origin. */
static struct stack_frame trace_origin(struct stack *stack, const void *caller)
{
    struct stack whole;
    stack_capture(&whole, caller);
    for (int i = 0; i < whole.count; i++) {
        if (lies_in(&sites.executable, whole.frames[i].address)) {
            *stack = whole;
            stack->count = i + 1;
            return whole.frames[i];
        }
    }
    return (struct stack_frame){0};
}

static struct known_site *learn(const struct site_key *key, const struct script_position *script)
{
    struct known_site *site = memory_new(1, sizeof *site);
    struct stack stack = {.frames[0].address = key->caller, .count = key->caller ? 1 : 0};
    site->key = *key;
    if (!script && key->detail)
        site->origin = trace_origin(&stack, key->caller);
    site->id = define(key->info ? key->info->name : "", &stack, script);
    return site;
}

static site_id find(const struct site_key *key, const struct script_position *script)
{
    struct known_site **recent = &sites.recent[(uintptr_t)key->caller % RECENT_SITES];
    if (!*recent || memcmp(&(*recent)->key, key, sizeof *key) != 0)
        HASH_FIND(hh, sites.known, key, sizeof *key, *recent);
    if (!*recent) {
        *recent = learn(key, script);
        HASH_ADD(hh, sites.known, key, sizeof *key, *recent);
    }

    /* At the same depth, the same return address in the same place means the same origin. */
    struct known_site *site = *recent;
    while (site->origin.return_slot && *site->origin.return_slot != site->origin.address) {
        if (!site->other_origin)
            site->other_origin = learn(key, script);
        site = site->other_origin;
    }
    return site->id;
}

site_id site_of_call(const struct call *call)
{
    struct site_key key = {.caller = call->caller, .info = call->info};
    struct script_position script;
    if (sites.locate && sites.locate(&script)) {
        key = (struct site_key){sites.keeps_caller ? call->caller : NULL, call->info, script.file,
                                script.line};
        return find(&key, &script);
    }
    if (!lies_in(&sites.executable, call->caller))
        key.detail = call;
    return find(&key, NULL);
}

site_id site_of_address(const void *return_address)
{
    return find(&(struct site_key){.caller = return_address}, NULL);
}

site_id site_of_script(void)
{
    struct script_position script;
    if (!sites.locate || !sites.locate(&script))
        return 0;
    return find(&(struct site_key){.detail = script.file, .line = script.line}, &script);
}

void mpisim_script_fails(const char *message)
{
    link_open();
    fault_report(
        &(struct fault){RULE_SCRIPT_FAILED, ARGUMENTS(message), {place_here(site_of_script())}});
    link_stop(STOP_FATAL_ERROR, 1, 0);
}

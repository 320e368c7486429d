#include "core/rank/call/site.h"

#include "core/rank/call/call_chain.h"
#include "core/rank/call/memory.h"
#include "core/rank/transport/link.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <unistd.h>
#include <uthash.h>

enum { TEXT_BYTES = 16384 };

/* Only the frames that are in use count. */
struct site_key {
    const char *call_name;
    const struct call_chain *chain;
    struct script_frame script[SCRIPT_FRAME_LIMIT];
};

struct known_site {
    UT_hash_handle hh;
    site_id id;
    char key[];
};

static struct {
    struct range library, interpreter;
    script_locator *locate;
    site_id count;
    struct known_site *known;
} sites;

BULKY static char program_path[PATH_MAX];

static struct range module_range(const void *address)
{
    struct dl_find_object module;
    if (_dl_find_object((void *)address, &module) != 0)
        return (struct range){0};
    return (struct range){(intptr_t)module.dlfo_map_start, (intptr_t)module.dlfo_map_end};
}

void site_setup(void)
{
    if (readlink("/proc/self/exe", program_path, sizeof program_path - 1) < 0)
        strcpy(program_path, "?");
    sites.library = module_range(&sites);
}

void mpisim_locate_scripts(script_locator *locate, const void *interpreter)
{
    sites.locate = locate;
    sites.interpreter = module_range(interpreter);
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
    if (range_holds(sites.library, (intptr_t)address) ||
        _dl_find_object((void *)address, &module) != 0)
        return;
    const struct link_map *map = module.dlfo_link_map;
    char offset[DECIMAL_BYTES];
    digits_write(offset, (uintptr_t)address - map->l_addr, 16);
    add_line(text, ARGUMENTS(offset, " ", *map->l_name ? map->l_name : program_path));
}

SELDOM static site_id define(const char *call_name, const char *const *addresses, int count,
                             const struct script_stack *script)
{
    BULKY static struct text text; /* too much for the stack of a user-level thread */
    text.used = 0;
    add_line(&text, ARGUMENTS(call_name));
    for (int i = 0; i < count; i++)
        add_frame(&text, addresses[i]);
    for (int i = 0; script && i < script->count; i++) {
        const struct script_frame *frame = &script->frames[i];
        add_line(&text, ARGUMENTS(":", DECIMAL(frame->line), ",",
                                  frame->function ? frame->function : "", " ", frame->file));
    }

    struct entry entry = {.type = ENTRY_SITE,
                          .site = ++sites.count,
                          .payload = link_payload_from(text.bytes, text.used)};
    link_write(&entry);
    return entry.site;
}

static site_id look_up(const char *call_name, const struct call_chain *chain,
                       const struct script_stack *script)
{
    struct site_key key;
    key.call_name = call_name;
    key.chain = chain;
    size_t script_bytes = script ? script->count * sizeof *script->frames : 0;
    if (script)
        memcpy(key.script, script->frames, script_bytes);
    size_t bytes = offsetof(struct site_key, script) + script_bytes;

    struct known_site *site;
    HASH_FIND(hh, sites.known, &key, bytes, site);
    if (site)
        return site->id;
    site = memory_new(1, sizeof *site + bytes);
    memcpy(site->key, &key, bytes);
    site->id = define(call_name, chain->addresses, chain->count, script);
    HASH_ADD(hh, sites.known, key, bytes, site);
    return site->id;
}

static site_id site_of_chain(const char *call_name, struct call_chain *chain)
{
    if (chain->latest_call != call_name) {
        chain->latest_site = look_up(call_name, chain, NULL);
        chain->latest_call = call_name;
    }
    return chain->latest_site;
}

static const struct script_stack *locate_script(void)
{
    struct script_stack *script = sites.locate ? sites.locate() : NULL;
    if (script)
        script->count = frames_fold_recursion(script->frames, script->count, sizeof *script->frames,
                                              sizeof *script->frames);
    return script;
}

site_id site_of_stack(const char *call_name, const struct stack *stack)
{
    const struct script_stack *script = locate_script();
    const char *addresses[STACK_FRAME_LIMIT];
    int count = 0;
    for (; count < stack->count; count++) {
        addresses[count] = stack->frames[count].address;
        if (script &&
            (!sites.interpreter.end || range_holds(sites.interpreter, (intptr_t)addresses[count])))
            break;
    }
    return define(call_name, addresses, count, script);
}

site_id site_of_call(const struct call *call)
{
    const struct script_stack *script = locate_script();
    if (!script)
        return site_of_wrapper(call);
    return look_up(call->info->name,
                   sites.interpreter.end ? call_chain_of(call, sites.interpreter)
                                         : call_chain_at(NULL),
                   script);
}

site_id site_of_wrapper(const struct call *call)
{
    return site_of_chain(call->info->name, call_chain_of(call, (struct range){0}));
}

site_id site_of_address(const void *return_address)
{
    return site_of_chain("", call_chain_at(return_address));
}

site_id site_of_script(void)
{
    const struct script_stack *script = locate_script();
    return script ? look_up("", call_chain_at(NULL), script) : 0;
}

void mpisim_script_fails(const char *message)
{
    link_open();
    call_fault_with(RULE_SCRIPT_FAILED, .here = site_of_script(), .message = message);
    link_stop(STOP_FATAL_ERROR, 1, 0);
}

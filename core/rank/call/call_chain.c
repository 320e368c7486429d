#include "core/rank/call/call_chain.h"

#include "core/rank/call/memory.h"
#include "core/rank/call/stack.h"

enum { RECENT_ROOTS = 64, NODE_LIMIT = 1 << 18 };

/* The stacks that were seen below one root form a tree, from the innermost frame outwards. A frame
 * that matches fixes where the next return address lies, so no stale word is compared. */
struct frame_node {
    const char *const *slot;
    const char *address;
    struct frame_node *outer, *other;
    struct call_chain *chain; /* if the stack ends here */
    struct frame_node *older;
};

struct chain_root {
    struct root_key {
        const void *caller;
        const struct call *depth;
        intptr_t boundary;
    } key;
    struct frame_node innermost;
    UT_hash_handle hh;
};

static struct {
    struct call_chain *chains;
    struct chain_root *roots, *recent[RECENT_ROOTS];
    struct frame_node *newest;
    int node_count;
} cache;

int frames_fold_recursion(void *frames, int count, size_t frame_bytes, size_t key_bytes)
{
    char *bytes = frames;
    int kept = 0;
    for (int next = 0; next < count; next++) {
        int same = 0;
        while (same < kept &&
               memcmp(bytes + same * frame_bytes, bytes + next * frame_bytes, key_bytes) != 0)
            same++;
        if (same == kept)
            memmove(bytes + same * frame_bytes, bytes + next * frame_bytes, frame_bytes);
        kept = same + 1;
    }
    return kept;
}

static struct call_chain *intern(const char *const *addresses, int count)
{
    size_t bytes = count * sizeof *addresses;
    struct call_chain *chain;
    HASH_FIND(hh, cache.chains, addresses, bytes, chain);
    if (chain)
        return chain;
    chain = memory_new(1, sizeof *chain + bytes);
    chain->count = count;
    memcpy(chain->addresses, addresses, bytes);
    HASH_ADD(hh, cache.chains, addresses, bytes, chain);
    return chain;
}

struct call_chain *call_chain_at(const void *address)
{
    return intern((const char *[]){address}, address ? 1 : 0);
}

/* Recursion and arrays of varying length make new stacks without end. The chains stay. */
static void forget_stacks(void)
{
    struct chain_root *root, *next;
    HASH_ITER (hh, cache.roots, root, next) {
        HASH_DEL(cache.roots, root);
        free(root);
    }
    for (struct frame_node *node; (node = cache.newest); free(node))
        cache.newest = node->older;
    memset(cache.recent, 0, sizeof cache.recent);
    cache.node_count = 0;
}

static struct frame_node *outer_node(struct frame_node *inner, const struct stack_frame *frame)
{
    struct frame_node **link = &inner->outer;
    while (*link && ((*link)->slot != frame->return_slot || (*link)->address != frame->address))
        link = &(*link)->other;
    if (!*link) {
        *link = memory_new(1, sizeof **link);
        **link = (struct frame_node){frame->return_slot, frame->address, .older = cache.newest};
        cache.newest = *link;
        cache.node_count++;
    }
    return *link;
}

SELDOM static struct call_chain *unwind(struct chain_root *root, struct range boundary)
{
    struct stack stack;
    stack_capture(&stack, root->key.caller);
    struct {
        const void *function;
        const char *address;
    } frames[STACK_FRAME_LIMIT] = {{stack.frames[0].function, root->key.caller}};
    struct frame_node *node = &root->innermost;
    int count = 1;
    for (; count < stack.count && stack.frames[count].return_slot; count++) {
        node = outer_node(node, &stack.frames[count]);
        if (range_holds(boundary, (intptr_t)node->address))
            break;
        frames[count].function = stack.frames[count].function;
        frames[count].address = node->address;
    }
    count = frames_fold_recursion(frames, count, sizeof *frames, sizeof frames->function);
    const char *addresses[STACK_FRAME_LIMIT];
    for (int i = 0; i < count; i++)
        addresses[i] = frames[i].address;
    return node->chain = intern(addresses, count);
}

static struct chain_root *root_of(const struct root_key *key)
{
    struct chain_root **recent = &cache.recent[(uintptr_t)key->caller % RECENT_ROOTS];
    if (!*recent || memcmp(&(*recent)->key, key, sizeof *key) != 0)
        HASH_FIND(hh, cache.roots, key, sizeof *key, *recent);
    if (!*recent) {
        *recent = memory_new(1, sizeof **recent);
        (*recent)->key = *key;
        HASH_ADD(hh, cache.roots, key, sizeof *key, *recent);
        cache.node_count++;
    }
    return *recent;
}

__attribute__((no_sanitize("address"))) struct call_chain *call_chain_of(const struct call *call,
                                                                         struct range boundary)
{
    if (!call->caller)
        return call_chain_at(NULL);
    if (cache.node_count > NODE_LIMIT)
        forget_stacks();
    struct chain_root *root = root_of(&(struct root_key){call->caller, call, boundary.start});
    const struct frame_node *node = &root->innermost;
    while (node && !node->chain)
        for (node = node->outer; node && !return_slot_holds(node->slot, node->address);)
            node = node->other;
    return node ? node->chain : unwind(root, boundary);
}

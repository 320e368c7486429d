#include "checker/findings/callers.h"

#include "checker/findings/lines.h"

/* A wrapper's first use may be its last in the run, so some callers are shown in any case. */
enum { FIRST_CALLERS = 3, MOST_CALLERS = 8 };

static bool is_same_line(const struct frame *a, const struct frame *b)
{
    return a->line == b->line &&
           (a->line ? a->path == b->path : a->module == b->module && a->offset == b->offset);
}

/* The stacks of a run as a tree, from the MPI call outwards. A node maps the interned name of each
 * next line to that line's node. */
static GHashTable *node_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

static GHashTable *node_enter(GHashTable *node, const char *name)
{
    GHashTable *next = g_hash_table_lookup(node, name);
    if (!next)
        g_hash_table_insert(node, (void *)name, next = node_new());
    return next;
}

/* Looking a stack up is slow, so only those of calls that a finding names are in the tree. */
static GHashTable *stacks_of_call(GHashTable *tree, const char *call, GHashTable *sites)
{
    if (g_hash_table_contains(tree, call))
        return g_hash_table_lookup(tree, call);
    GHashTable *root = node_enter(tree, call);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sites);
    for (void *site; g_hash_table_iter_next(&each, &site, NULL);) {
        if (((const struct site *)site)->call != call)
            continue;
        const struct backtrace *backtrace = symbols_backtrace(site);
        GHashTable *node = root;
        for (int i = backtrace->nearest; i < backtrace->count; i++)
            node = node_enter(node, line_name(&backtrace->frames[i]));
    }
    return root;
}

static void show_where_stacks_part(struct backtrace *own, GHashTable *node)
{
    for (int i = own->nearest; node && i < own->count; i++) {
        GHashTable *next = g_hash_table_lookup(node, line_name(&own->frames[i]));
        own->frames[i].is_shown |= i > own->nearest && g_hash_table_size(node) > (next ? 1U : 0U);
        node = next;
    }
}

/* Of a stack that has lines of the user's own, those inside libraries and runtimes are left out. */
static void settle_callers(struct backtrace *backtrace)
{
    bool has_own = !backtrace_frame(backtrace)->third_party, was_in_library = true;
    bool is_past_team = false; /* only the first thread of an OpenMP team has those frames */
    int shown = 0;
    for (int i = backtrace->nearest + 1; i < backtrace->count; i++) {
        struct frame *frame = &backtrace->frames[i];
        bool enters_library =
            was_in_library && frame_is_in_library(frame - 1) && !frame_is_in_library(frame);
        was_in_library &= !enters_library;
        is_past_team |= frame_is_in_openmp(frame);
        frame->is_shown =
            !(has_own && frame->third_party) && !is_past_team &&
            (enters_library || shown < FIRST_CALLERS || (frame->is_shown && shown < MOST_CALLERS));
        shown += frame->is_shown;
    }
}

void callers_choose(GPtrArray *diagnostics, GHashTable *sites)
{
    g_autoptr(GHashTable) tree = node_new();
    for (guint i = 0; i < diagnostics->len; i++) {
        const struct diagnostic *diagnostic = diagnostics->pdata[i];
        for (guint k = 0; k < diagnostic->spans->len; k++) {
            const struct span *span = diagnostic->spans->pdata[k];
            struct backtrace *backtrace = span->backtrace;
            if (backtrace->count - backtrace->nearest - 1 > FIRST_CALLERS)
                show_where_stacks_part(backtrace, stacks_of_call(tree, span->call, sites));
            settle_callers(backtrace);
        }
    }
}

static int next_shown(const struct backtrace *backtrace, int after)
{
    while (++after < backtrace->count && !backtrace->frames[after].is_shown)
        continue;
    return after;
}

bool callers_are_same(const struct backtrace *a, const struct backtrace *b)
{
    int i = next_shown(a, a->nearest), k = next_shown(b, b->nearest);
    while (i < a->count && k < b->count && is_same_line(&a->frames[i], &b->frames[k])) {
        i = next_shown(a, i);
        k = next_shown(b, k);
    }
    return i >= a->count && k >= b->count;
}

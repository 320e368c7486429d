#include "core/world/rma/ledger.h"

/* Past this many ranges a ledger starts afresh, which bounds its memory. */
enum { MARK_LIMIT = 1 << 18 };

/* Accesses of one sort. Those that cannot conflict with a new one are never looked at. */
struct layer {
    bool writes;
    uint32_t atomic_type;
    struct intervals marks;
};

struct mark {
    struct interval interval;
    struct layer *layer;
    struct deed *deed;
    struct mark *next_covered;
};

struct search {
    const struct world *world;
    const struct ledger *ledger;
    const struct deed *deed;
    struct range range;
    struct conflict conflict;
    struct mark *covered;
};

/* A process's access stands for its earlier ones of the same sort to the same bytes. */
static guint mark_hash(const void *key)
{
    const struct mark *mark = key;
    uint64_t mixed =
        ((uint64_t)mark->interval.range.start * 31 + (uint64_t)mark->interval.range.end +
         ((uint64_t)mark->deed->process->id << 32)) *
        UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(mixed >> 32);
}

static gboolean mark_equal(const void *left, const void *right)
{
    const struct mark *a = left;
    const struct mark *b = right;
    return a->layer == b->layer && a->deed->process == b->deed->process &&
           a->interval.range.start == b->interval.range.start &&
           a->interval.range.end == b->interval.range.end;
}

static void mark_free(void *pointer)
{
    struct mark *mark = pointer;
    g_rc_box_release(mark->deed);
    g_free(mark);
}

static struct layer *layer_for(struct ledger *ledger, const struct deed *deed)
{
    if (!ledger->layers) {
        ledger->layers = g_ptr_array_new_with_free_func(g_free);
        ledger->marks = g_hash_table_new_full(mark_hash, mark_equal, mark_free, NULL);
    }
    for (guint i = 0; i < ledger->layers->len; i++) {
        struct layer *layer = g_ptr_array_index(ledger->layers, i);
        if (layer->writes == deed->writes && layer->atomic_type == deed->atomic_type)
            return layer;
    }
    struct layer *layer = g_new(struct layer, 1);
    *layer = (struct layer){deed->writes, deed->atomic_type};
    g_ptr_array_add(ledger->layers, layer);
    return layer;
}

static bool may_conflict(const struct layer *layer, const struct deed *deed)
{
    return (layer->writes || deed->writes) &&
           (deed->atomic_type == 0 || deed->atomic_type != layer->atomic_type);
}

/* An owner that was told of a write by other means is not polling for it: it lacks a flush. */
static bool is_polling(const struct search *search, const struct deed *earlier)
{
    const struct deed *later = search->deed;
    if (!(earlier->local && later->sets_flag) && !(later->local && earlier->sets_flag))
        return false;
    return search->ledger->owner_polls ||
           (search->ledger->owner_syncs &&
            !causality_knows(search->world, later->process, earlier->issued));
}

static bool compare(void *context, struct interval *interval)
{
    struct search *search = context;
    struct mark *mark = CONTAINER_OF(interval, struct mark, interval);
    const struct deed *deed = search->deed;
    struct range own = search->range;
    struct range theirs = interval->range;
    if (mark->deed == deed || is_polling(search, mark->deed))
        return true;
    if (!causality_knows(search->world, deed->process, mark->deed->end)) {
        search->conflict =
            (struct conflict){g_rc_box_acquire(mark->deed),
                              {larger(own.start, theirs.start), smaller(own.end, theirs.end)}};
        return false;
    }
    /* Whatever conflicts with the earlier access from now on conflicts with this write too. */
    if (deed->writes && !deed->atomic_type && own.start <= theirs.start && theirs.end <= own.end) {
        mark->next_covered = search->covered;
        search->covered = mark;
    }
    return true;
}

static void search_range(struct ledger *ledger, struct search *search)
{
    for (guint i = 0; i < ledger->layers->len && !search->conflict.earlier; i++) {
        const struct layer *layer = g_ptr_array_index(ledger->layers, i);
        if (may_conflict(layer, search->deed))
            intervals_visit(&layer->marks, search->range, compare, search);
    }
    while (search->covered) {
        struct mark *mark = search->covered;
        search->covered = mark->next_covered;
        intervals_remove(&mark->layer->marks, &mark->interval);
        g_hash_table_remove(ledger->marks, mark);
    }
}

static void record(struct ledger *ledger, struct layer *layer, struct deed *deed,
                   struct range range)
{
    struct mark wanted = {.interval.range = range, .layer = layer, .deed = g_rc_box_acquire(deed)};
    struct mark *mark = g_hash_table_lookup(ledger->marks, &wanted);
    if (mark) {
        g_rc_box_release(mark->deed);
        mark->deed = deed;
        return;
    }
    mark = g_memdup2(&wanted, sizeof wanted);
    intervals_add(&layer->marks, &mark->interval);
    g_hash_table_add(ledger->marks, mark);
}

struct conflict ledger_add(const struct world *world, struct ledger *ledger, struct deed *deed,
                           const struct range *runs, size_t run_count)
{
    size_t recorded = MIN(run_count, MARK_LIMIT / 2);
    struct layer *layer = layer_for(ledger, deed);
    struct search search = {.world = world, .ledger = ledger, .deed = deed};
    for (size_t i = 0; i < run_count && !search.conflict.earlier; i++) {
        search.range = runs[i];
        search_range(ledger, &search);
    }
    if (g_hash_table_size(ledger->marks) + recorded > MARK_LIMIT) {
        ledger_clear(ledger);
        layer = layer_for(ledger, deed);
    }
    for (size_t i = 0; i < recorded; i++)
        record(ledger, layer, deed, runs[i]);
    return search.conflict;
}

void ledger_clear(struct ledger *ledger)
{
    g_clear_pointer(&ledger->marks, g_hash_table_unref);
    g_clear_pointer(&ledger->layers, g_ptr_array_unref);
}

void deeds_end(struct deed **list, struct moment end)
{
    while (*list) {
        struct deed *deed = *list;
        *list = deed->next;
        deed->end = end;
        g_rc_box_release(deed);
    }
}

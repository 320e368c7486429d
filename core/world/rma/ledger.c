#include "core/world/rma/ledger.h"

#include "core/common/stripes.h"

#include <utlist.h>

/* Past this many ranges a ledger starts afresh, which bounds its memory. */
enum { RANGE_LIMIT = 1 << 18 };

/* Accesses of one sort. Those that cannot conflict with a new one are never looked at. */
struct layer {
    bool writes;
    uint32_t atomic_type, arithmetic;
    struct intervals plain, striped; /* marks of one run, and of more */
};

struct mark {
    struct interval interval;
    struct layer *layer;
    struct deed *deed;
    struct stripes stripes;
    struct mark *next_leaving;
    struct range runs[];
};

enum hazard { HAZARD_NONE, HAZARD_RACE, HAZARD_ARITHMETIC };

struct search {
    const struct world *world;
    const struct ledger *ledger;
    const struct deed *deed;
    struct stripes stripes;
    struct conflict conflict;
    struct mark *covered, *to_split;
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
           stripes_equal(&a->stripes, &b->stripes);
}

static void mark_free(void *pointer)
{
    struct mark *mark = pointer;
    g_rc_box_release(mark->deed);
    g_free(mark);
}

static struct intervals *home_of(const struct mark *mark)
{
    return mark->stripes.count > 1 ? &mark->layer->striped : &mark->layer->plain;
}

static struct layer *layer_for(struct ledger *ledger, const struct deed *deed)
{
    if (!ledger->layers) {
        ledger->layers = g_ptr_array_new_with_free_func(g_free);
        ledger->marks = g_hash_table_new_full(mark_hash, mark_equal, mark_free, NULL);
    }
    for (guint i = 0; i < ledger->layers->len; i++) {
        struct layer *layer = g_ptr_array_index(ledger->layers, i);
        if (layer->writes == deed->writes && layer->atomic_type == deed->atomic_type &&
            layer->arithmetic == deed->arithmetic)
            return layer;
    }
    struct layer *layer = g_new(struct layer, 1);
    *layer = (struct layer){deed->writes, deed->atomic_type, deed->arithmetic};
    g_ptr_array_add(ledger->layers, layer);
    return layer;
}

static void add_mark(struct ledger *ledger, struct layer *layer, struct deed *deed,
                     struct stripes stripes)
{
    struct mark wanted = {{stripes_bounds(&stripes)}, layer, deed, stripes};
    struct mark *mark = g_hash_table_lookup(ledger->marks, &wanted);
    if (mark && mark->deed->serial >= deed->serial)
        return;
    g_rc_box_acquire(deed);
    if (mark) {
        g_rc_box_release(mark->deed);
        mark->deed = deed;
        mark->stripes.credit = stripes.credit;
        return;
    }
    size_t run_bytes = stripes.count * sizeof *stripes.runs;
    mark = g_malloc(sizeof *mark + run_bytes);
    *mark = wanted;
    mark->stripes.runs = memcpy(mark->runs, stripes.runs, run_bytes);
    intervals_add(home_of(mark), &mark->interval);
    g_hash_table_add(ledger->marks, mark);
    ledger->range_count += stripes.count;
}

static void record(struct ledger *ledger, struct layer *layer, struct deed *deed,
                   const struct stripes *stripes)
{
    if (!stripes_should_split(stripes))
        add_mark(ledger, layer, deed, *stripes);
    else
        for (size_t i = 0; i < stripes->count; i++)
            add_mark(ledger, layer, deed, (struct stripes){&stripes->runs[i], 1});
}

static void remove_mark(struct ledger *ledger, struct mark *mark)
{
    ledger->range_count -= mark->stripes.count;
    intervals_remove(home_of(mark), &mark->interval);
    g_hash_table_remove(ledger->marks, mark);
}

static enum hazard hazard_of(const struct layer *layer, const struct deed *deed)
{
    if (!deed->atomic_type || deed->atomic_type != layer->atomic_type)
        return layer->writes || deed->writes ? HAZARD_RACE : HAZARD_NONE;
    bool differs = deed->arithmetic && layer->arithmetic && deed->arithmetic != layer->arithmetic;
    return differs ? HAZARD_ARITHMETIC : HAZARD_NONE;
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

static bool is_ordered(const struct search *search, const struct mark *mark)
{
    const struct deed *earlier = mark->deed, *later = search->deed;
    if (earlier->update > 0 && earlier->update <= later->glimpse.update &&
        ranges_meet(mark->interval.range, later->glimpse.range))
        return true;
    /* Atomic calls of one type never race, so it is enough to know that the earlier was made. */
    bool alike = later->atomic_type && later->atomic_type == earlier->atomic_type;
    return causality_knows(search->world, later->process, alike ? earlier->began : earlier->end);
}

/* Whatever conflicts with the earlier access from now on conflicts with this write too. */
static bool covers(const struct search *search, const struct mark *mark)
{
    struct range own = *search->stripes.runs, theirs = mark->interval.range;
    return search->deed->writes && !search->deed->atomic_type && own.start <= theirs.start &&
           theirs.end <= own.end;
}

static bool compare(void *context, struct interval *interval)
{
    struct search *search = context;
    struct mark *mark = CONTAINER_OF(interval, struct mark, interval);
    struct range shared = stripes_first_shared(&mark->stripes, &search->stripes);
    bool meets = shared.start < shared.end && !is_polling(search, mark->deed);
    if (meets && !is_ordered(search, mark)) {
        search->conflict = (struct conflict){g_rc_box_acquire(mark->deed), shared};
        return false;
    }
    if (meets && covers(search, mark))
        LL_PREPEND2(search->covered, mark, next_leaving);
    else if (mark->stripes.count > 1 && stripes_should_split(&mark->stripes))
        LL_PREPEND2(search->to_split, mark, next_leaving);
    return true;
}

static void search_marks(struct ledger *ledger, const struct intervals *marks,
                         struct search *search, struct stripes stripes)
{
    if (search->conflict.earlier)
        return;
    search->stripes = stripes;
    intervals_visit(marks, stripes_bounds(&stripes), compare, search);
    for (struct mark *mark; (mark = search->covered); remove_mark(ledger, mark))
        search->covered = mark->next_leaving;
    for (struct mark *mark; (mark = search->to_split); remove_mark(ledger, mark)) {
        search->to_split = mark->next_leaving;
        record(ledger, mark->layer, mark->deed, &mark->stripes);
    }
}

static void search_stripes(struct ledger *ledger, struct search *search, enum hazard hazard,
                           struct stripes stripes)
{
    for (guint i = 0; i < ledger->layers->len; i++) {
        const struct layer *layer = g_ptr_array_index(ledger->layers, i);
        if (hazard_of(layer, search->deed) != hazard)
            continue;
        if (intervals_find(&layer->plain, stripes_bounds(&stripes)))
            for (size_t run = 0; run < stripes.count; run++)
                search_marks(ledger, &layer->plain, search,
                             (struct stripes){&stripes.runs[run], 1});
        search_marks(ledger, &layer->striped, search, stripes);
    }
}

static void search_runs(struct ledger *ledger, struct search *search, enum hazard hazard,
                        const struct range *runs, size_t run_count)
{
    struct stripes stripes;
    for (size_t done = 0; done < run_count && !search->conflict.earlier; done += stripes.count) {
        stripes = stripes_leading(runs + done, run_count - done);
        search_stripes(ledger, search, hazard, stripes);
    }
}

struct conflict ledger_add(const struct world *world, struct ledger *ledger, struct deed *deed,
                           const struct range *runs, size_t run_count)
{
    deed->serial = ++ledger->deed_count;
    struct layer *layer = layer_for(ledger, deed);
    struct search search = {.world = world, .ledger = ledger, .deed = deed};
    /* Differing arithmetic gets only a warning, which must not hide a race. */
    search_runs(ledger, &search, HAZARD_RACE, runs, run_count);
    if (deed->arithmetic)
        search_runs(ledger, &search, HAZARD_ARITHMETIC, runs, run_count);

    size_t recorded = MIN(run_count, RANGE_LIMIT / 2);
    if (ledger->range_count + recorded > RANGE_LIMIT) {
        ledger_clear(ledger);
        layer = layer_for(ledger, deed);
    }
    struct stripes stripes;
    for (size_t done = 0; done < recorded; done += stripes.count) {
        stripes = stripes_leading(runs + done, recorded - done);
        record(ledger, layer, deed, &stripes);
    }
    return search.conflict;
}

void ledger_clear(struct ledger *ledger)
{
    g_clear_pointer(&ledger->marks, g_hash_table_unref);
    g_clear_pointer(&ledger->layers, g_ptr_array_unref);
    ledger->range_count = 0;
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

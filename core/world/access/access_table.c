#include "core/world/access/access_table.h"

#include "core/common/stripes.h"
#include "core/world/access/access_map.h"

enum {
    /* Blocks of many processes may interleave. Those that keep getting in the way are split. */
    FREE_MISSES = 4,
    MISSES_PER_EXTENT = 8,
    FEWEST_WORTH_NOTING = 16,    /* extents, for `ordered_for` */
    FEWEST_WORTH_DEFERRING = 16, /* runs */
    /* Those that repeat the bytes of others would take no more room once they are entered. */
    FREE_DEFERRED_BYTES = 1 << 20,
    DEFERRED_REPEATS = 8,
};

/* The accesses of one kind. Those that cannot race with a new one are never looked at. */
struct layer {
    struct access_kind kind;
    struct intervals blocks;
    GHashTable *maps; /* struct owned_map */
};

struct owned_map {
    gint64 owner;
    struct access_map map;
};

struct deferred_access {
    struct interval interval;
    struct stripes stripes;
    struct access_map *map;
    struct data_access *access; /* held */
    struct range runs[];
};

struct erasure {
    struct access_map *map;
    struct range range;
};

struct race_search {
    const struct race_judge *judge;
    const struct access_map *own;
    bool erases;
    enum race_verdict enough, worst;
    struct race race;
    struct range run;
    int misses;
    GArray *erasures;
    GSList *to_split;
};

static bool is_plain_write(struct access_kind kind)
{
    return kind.writes && !kind.atomic_group;
}

/* The worst that can come of two such accesses to one byte. */
static enum race_verdict hazard(struct access_kind a, struct access_kind b)
{
    if (a.local && b.local)
        return RACE_ORDERED;
    if (!a.atomic_group || a.atomic_group != b.atomic_group)
        return a.writes || b.writes ? RACE_ERROR : RACE_ORDERED;
    bool differs = a.arithmetic && b.arithmetic && a.arithmetic != b.arithmetic;
    return differs ? RACE_WARNING : RACE_ORDERED;
}

static void map_free(void *pointer)
{
    struct owned_map *owned = pointer;
    access_map_clear(&owned->map);
    g_free(owned);
}

static void layer_free(void *pointer)
{
    struct layer *layer = pointer;
    g_hash_table_unref(layer->maps);
    g_free(layer);
}

static struct layer *layer_for(struct access_table *table, struct access_kind kind)
{
    if (!table->layers)
        table->layers = g_ptr_array_new_with_free_func(layer_free);
    for (guint i = 0; i < table->layers->len; i++) {
        struct layer *layer = g_ptr_array_index(table->layers, i);
        if (layer->kind.writes == kind.writes && layer->kind.local == kind.local &&
            layer->kind.atomic_group == kind.atomic_group &&
            layer->kind.arithmetic == kind.arithmetic)
            return layer;
    }
    struct layer *layer = g_new0(struct layer, 1);
    layer->kind = kind;
    layer->maps = g_hash_table_new_full(g_int64_hash, g_int64_equal, map_free, NULL);
    g_ptr_array_add(table->layers, layer);
    return layer;
}

/* Plain writes to one byte must be in order, whoever makes them, so they share a map. */
static struct access_map *map_for(struct layer *layer, const struct data_access *access)
{
    gint64 owner = is_plain_write(layer->kind)
                       ? 0
                       : (gint64)access->slot * WORLD_PROCESS_LIMIT + access->process->id;
    struct owned_map *owned = g_hash_table_lookup(layer->maps, &owner);
    if (!owned) {
        owned = g_new(struct owned_map, 1);
        *owned = (struct owned_map){owner, {.index = &layer->blocks}};
        g_hash_table_add(layer->maps, owned);
    }
    return &owned->map;
}

static void note_ordered(struct race_search *search, struct access_map *map, struct range range)
{
    if (!search->erases || map == search->own || range.start >= range.end)
        return;
    if (!search->erasures)
        search->erasures = g_array_new(false, false, sizeof(struct erasure));
    g_array_append_val(search->erasures, ((struct erasure){map, range}));
}

/* Returns the worst verdict on the block's extents from `first` on that meet the run. */
static enum race_verdict judge_extents(struct race_search *search, struct extent_block *block,
                                       int first)
{
    enum race_verdict worst = RACE_ORDERED;
    const struct data_access *ordered = NULL;
    struct range stretch = ranges_shared(search->run, block->in_map.range);
    for (int i = first; i < block->count && block->extents[i].range.start < stretch.end; i++) {
        const struct extent *extent = &block->extents[i];
        if (extent->access == ordered)
            continue;
        struct range bytes = ranges_shared(extent->range, search->run);
        enum race_verdict verdict = search->judge->verdict(search->judge, extent->access, bytes);
        worst = MAX(worst, verdict);
        if (verdict == RACE_ORDERED)
            ordered = extent->access;
        if (verdict < RACE_EXCUSED)
            continue;
        note_ordered(search, block->map, (struct range){stretch.start, bytes.start});
        stretch.start = bytes.end;
        if (verdict > search->worst) {
            search->worst = verdict;
            search->race = (struct race){extent->access, bytes};
        }
        if (search->worst >= search->enough)
            return worst;
    }
    note_ordered(search, block->map, stretch);
    return worst;
}

static bool search_block(void *context, struct interval *interval)
{
    struct race_search *search = context;
    struct extent_block *block = CONTAINER_OF(interval, struct extent_block, in_index);
    int first = extent_block_search(block, search->run.start);
    if (first == block->count || block->extents[first].range.start >= search->run.end) {
        if (++search->misses > FREE_MISSES && ++block->misses > MISSES_PER_EXTENT * block->count)
            search->to_split = g_slist_prepend(search->to_split, block);
        return true;
    }

    /* A long read that is repeated over many short writes judges them only once. */
    void *viewer = GSIZE_TO_POINTER(search->judge->viewer);
    if (!search->erases && block->ordered_for && g_hash_table_contains(block->ordered_for, viewer))
        return true;
    if (judge_extents(search, block, first) == RACE_ORDERED && !search->erases && first == 0 &&
        block->count >= FEWEST_WORTH_NOTING &&
        block->extents[block->count - 1].range.start < search->run.end) {
        if (!block->ordered_for)
            block->ordered_for = g_hash_table_new(NULL, NULL);
        g_hash_table_add(block->ordered_for, viewer);
    }
    return search->worst < search->enough;
}

static void split_block(void *block)
{
    extent_block_split(block);
}

static void search_layer(struct race_search *search, const struct layer *layer,
                         const struct range *runs, size_t run_count)
{
    for (size_t i = 0, next_batch = 0; i < run_count && search->worst < search->enough; i++) {
        if (i == next_batch) {
            size_t missed = access_maps_miss(&layer->blocks, runs + i, run_count - i);
            next_batch += missed > 0 ? missed : ACCESS_MAP_BATCH;
            if (missed > 0) {
                i = next_batch - 1;
                continue;
            }
        }
        search->run = runs[i];
        search->misses = 0;
        intervals_visit(&layer->blocks, runs[i], search_block, search);
        if (search->to_split)
            g_slist_free_full(g_steal_pointer(&search->to_split), split_block);
    }
}

static void deferred_free(void *pointer)
{
    struct deferred_access *deferred = pointer;
    access_release(deferred->access);
    g_free(deferred);
}

static void forget_deferred(struct access_table *table)
{
    g_queue_clear_full(&table->deferred.in_order, deferred_free);
    table->deferred = (struct deferred_accesses){0};
}

static void enter_deferred(struct access_table *table)
{
    for (const GList *link = table->deferred.in_order.head; link; link = link->next) {
        const struct deferred_access *deferred = link->data;
        access_map_set_all(deferred->map, deferred->runs, deferred->stripes.count,
                           deferred->access);
    }
    forget_deferred(table);
}

static void defer(struct access_table *table, struct access_map *map, struct data_access *access,
                  const struct range *runs, size_t run_count, struct range bounds)
{
    struct deferred_accesses *all = &table->deferred;
    size_t bytes = sizeof(struct deferred_access) + run_count * sizeof *runs;
    struct deferred_access *deferred = g_malloc(bytes);
    *deferred = (struct deferred_access){{bounds},
                                         {deferred->runs, run_count, .credit = (int64_t)run_count},
                                         map,
                                         access_retain(access)};
    memcpy(deferred->runs, runs, run_count * sizeof *runs);
    if (!intervals_find(&all->index, bounds))
        all->fresh_bytes += bytes;
    intervals_add(&all->index, &deferred->interval);
    g_queue_push_tail(&all->in_order, deferred);
    all->bytes += bytes;
    if (all->bytes > FREE_DEFERRED_BYTES + DEFERRED_REPEATS * all->fresh_bytes)
        enter_deferred(table);
}

static bool misses_deferred(void *run, struct interval *interval)
{
    struct stripes *stripes = &CONTAINER_OF(interval, struct deferred_access, interval)->stripes;
    return !stripes_meet(stripes, &(struct stripes){run, 1}) && !stripes_should_split(stripes);
}

struct race access_table_add(struct access_table *table, struct data_access *access,
                             const struct range *runs, size_t run_count,
                             const struct race_judge *judge)
{
    struct access_map *own = map_for(layer_for(table, access->kind), access);
    struct race_search search = {judge, own, is_plain_write(access->kind), .worst = RACE_EXCUSED};
    struct range bounds = {INTPTR_MAX, INTPTR_MIN};
    for (size_t i = 0; i < run_count; i++)
        bounds = ranges_joined(bounds, runs[i]);
    for (size_t i = 0; !access->kind.local && table->deferred.index.root && i < run_count; i++)
        if (!intervals_visit(&table->deferred.index, runs[i], misses_deferred, (void *)&runs[i]))
            enter_deferred(table);
    for (guint i = 0; i < table->layers->len; i++) {
        const struct layer *layer = g_ptr_array_index(table->layers, i);
        search.enough = hazard(layer->kind, access->kind);
        if (search.enough > search.worst && intervals_find(&layer->blocks, bounds))
            search_layer(&search, layer, runs, run_count);
    }
    if (search.race.earlier)
        access_retain(search.race.earlier);

    g_autoptr(GArray) erasures = search.erasures;
    for (guint i = 0; erasures && i < erasures->len; i++) {
        struct erasure erasure = g_array_index(erasures, struct erasure, i);
        access_map_erase(erasure.map, erasure.range);
    }
    if (access->kind.local && (run_count >= FEWEST_WORTH_DEFERRING || table->deferred.index.root))
        defer(table, own, access, runs, run_count, bounds);
    else
        access_map_set_all(own, runs, run_count, access);
    return search.race;
}

void access_table_clear(struct access_table *table)
{
    forget_deferred(table);
    g_clear_pointer(&table->layers, g_ptr_array_unref);
}

#include "checker/runner/variation.h"

#include "core/world/interface/chooser.h"

enum { OPERATIONS_AT_LEAST = 200000, OPERATIONS_FACTOR = 4 };

static void varied_call_free(void *data)
{
    struct varied_call *call = data;
    g_array_unref(call->locations);
    g_hash_table_unref(call->callers);
    g_free(call);
}

static void note_call(struct variation *variation, struct location location)
{
    struct varied_call *call = g_hash_table_lookup(variation->by_site, location.site);
    if (!call) {
        call = g_new(struct varied_call, 1);
        *call = (struct varied_call){location.site, g_array_new(false, false, sizeof location),
                                     g_hash_table_new(NULL, NULL)};
        g_hash_table_insert(variation->by_site, (void *)location.site, call);
        g_ptr_array_add(variation->calls, call);
    }
    size_t caller = (size_t)location.job * WORLD_PROCESS_LIMIT + (size_t)location.rank;
    if (g_hash_table_add(call->callers, GSIZE_TO_POINTER(caller)))
        g_array_append_val(call->locations, location);
}

static bool varies(struct variation *variation, enum freedom freedom, struct location location)
{
    variation->is_open[freedom] = true;
    if (variation->freedom != freedom || !location.site)
        return false;
    if (variation->sites)
        return g_hash_table_contains(variation->sites, location.site);
    note_call(variation, location);
    return true;
}

static int choose(struct chooser *chooser, const struct choice *choice)
{
    enum freedom of_send = choice->answer ? FREEDOM_SEND_WAITS : FREEDOM_SEND_IS_BUFFERED;
    enum freedom of_collective =
        choice->answer ? FREEDOM_COLLECTIVE_RETURNS : FREEDOM_COLLECTIVE_WAITS;
    return choice->answer != varies(CONTAINER_OF(chooser, struct variation, chooser),
                                    choice->kind == CHOICE_BUFFER ? of_send : of_collective,
                                    operation_location(choice->operation));
}

static bool holds(struct data_timing *timing, enum data_habit habit, struct location call,
                  bool by_default)
{
    struct variation *variation = CONTAINER_OF(timing, struct variation, timing);
    if (habit != DATA_FILLED_EARLY)
        return by_default ||
               varies(variation,
                      habit == DATA_READ_LATE ? FREEDOM_READ_LATE : FREEDOM_ARRIVE_AT_ONCE, call);
    if (variation->freedom == FREEDOM_FILL_EARLY)
        return varies(variation, FREEDOM_FILL_EARLY, call);
    return by_default && !varies(variation, FREEDOM_FILL_LATE, call);
}

static void started(struct chooser *chooser, struct operation *operation)
{
    struct variation *variation = CONTAINER_OF(chooser, struct variation, chooser);
    enum operation_kind kind = operation->class->kind;
    if (!operation->blocking && !operation->internal) {
        variation->is_open[FREEDOM_FILL_EARLY] |= kind != OPERATION_SEND;
        variation->is_open[FREEDOM_READ_LATE] |= kind != OPERATION_RECEIVE;
        variation->is_open[FREEDOM_ARRIVE_AT_ONCE] |= kind == OPERATION_OTHER;
    }
    if (operation->poll || --variation->operations_left > 0)
        return;
    variation->has_outlasted = true;
    world_stop(chooser->world, WORLD_GAVE_UP, "it went on far longer than the first");
}

struct variation *variation_new(enum freedom freedom, GHashTable *sites)
{
    struct variation *variation = g_new(struct variation, 1);
    *variation = (struct variation){
        .freedom = freedom,
        .sites = sites,
        .calls = g_ptr_array_new_with_free_func(varied_call_free),
        .by_site = g_hash_table_new(NULL, NULL),
        .chooser = {1U << CHOICE_BUFFER | 1U << CHOICE_SYNC, choose, .started = started},
        /* Ranks linger at every call, varied or not, so that only the data differs. */
        .timing = {holds, .lingers = freedom == FREEDOM_FILL_EARLY,
                   .varies_reads = freedom == FREEDOM_READ_LATE,
                   .varies_transfers = freedom == FREEDOM_ARRIVE_AT_ONCE},
    };
    return variation;
}

void variation_free(struct variation *variation)
{
    g_ptr_array_unref(variation->calls);
    g_hash_table_unref(variation->by_site);
    g_free(variation);
}

void variation_attach(struct variation *variation, struct run_options *options, uint64_t operations)
{
    variation->operations_left = OPERATIONS_AT_LEAST + OPERATIONS_FACTOR * operations;
    options->chooser = &variation->chooser;
    options->data_timing = &variation->timing;
}

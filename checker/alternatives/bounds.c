#include "checker/alternatives/bounds.h"

#include "checker/alternatives/alternatives.h"
#include "core/common/hash.h"

/* A comparison may read all of a rank's memory, so each site gets only so many. */
enum { MOST_INSPECTIONS = 256 };

struct loops {
    GHashTable *waiting;     /* sites */
    GHashTable *inspections; /* their number, by site */
    GHashTable *patience[2]; /* by site, once it has had a trial: for plain loops, and busy ones */
};

bool bounds_have(const GArray *bounds, struct bound bound)
{
    for (guint i = 0; bounds && i < bounds->len; i++) {
        const struct bound *each = &g_array_index(bounds, struct bound, i);
        if (each->kind == bound.kind && each->site == bound.site)
            return true;
    }
    return false;
}

void bounds_add(GArray **bounds, struct bound bound)
{
    if (!bounds)
        return;
    if (!*bounds)
        *bounds = g_array_new(false, false, sizeof bound);
    if (!bounds_have(*bounds, bound))
        g_array_append_val(*bounds, bound);
}

uint64_t bounds_digest(const GArray *bounds)
{
    uint64_t digest = 0;
    for (guint i = 0; bounds && i < bounds->len; i++) {
        const struct bound *each = &g_array_index(bounds, struct bound, i);
        digest += hash_mix(each->kind, each->site ? g_str_hash(each->site->text) : 0);
    }
    return digest;
}

struct loops *loops_new(void)
{
    struct loops loops = {g_hash_table_new(NULL, NULL),
                          g_hash_table_new(NULL, NULL),
                          {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}};
    return g_memdup2(&loops, sizeof loops);
}

void loops_free(struct loops *loops)
{
    g_hash_table_unref(loops->waiting);
    g_hash_table_unref(loops->inspections);
    g_hash_table_unref(loops->patience[0]);
    g_hash_table_unref(loops->patience[1]);
    g_free(loops);
}

static bool is_excused(const struct loops *loops, struct bound bound)
{
    return bound.kind < BOUND_BUSY_ROUNDS && g_hash_table_contains(loops->waiting, bound.site);
}

static GHashTable *patience_for(const struct loops *loops, struct bound bound)
{
    return loops->patience[bound.kind == BOUND_BUSY_ROUNDS];
}

bool loops_begin_trial(struct loops *loops, struct bound bound)
{
    if (is_excused(loops, bound) || g_hash_table_contains(patience_for(loops, bound), bound.site))
        return false;
    loops_set_patience(loops, bound, 0);
    return true;
}

void loops_set_patience(struct loops *loops, struct bound bound, int refusals)
{
    g_hash_table_insert(patience_for(loops, bound), (void *)bound.site, GINT_TO_POINTER(refusals));
}

int loops_patience(const struct loops *loops, struct bound bound)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(patience_for(loops, bound), bound.site));
}

void loops_inspect(struct loops *loops, struct world *world, const struct thread *thread,
                   const struct site *site, bool is_first)
{
    if (thread->inquiry.in_circle)
        g_hash_table_add(loops->waiting, (void *)thread->inquiry.in_circle);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(loops->inspections, site));
    if (count == MOST_INSPECTIONS || g_hash_table_contains(loops->waiting, site))
        return;
    g_hash_table_insert(loops->inspections, (void *)site, GINT_TO_POINTER(count + 1));
    polling_inquire(world, thread, site, is_first);
}

static void report_bound(struct bound bound, int polls, struct finding_sink *sink)
{
    const struct location *at = &(struct location){.site = bound.site};
    switch (bound.kind) {
    case BOUND_POLLS:
    case BOUND_CHANGING_POLLS:
        finding_gap(sink, at,
                    "a loop that may do more than wait was tried with at most %d needless "
                    "failures of its poll (--polls)",
                    polls);
        break;
    case BOUND_OVERTAKING:
        finding_gap(sink, at, "a lock, an atomic call or a thread overtook others at most %d times",
                    OVERTAKING_LIMIT);
        break;
    case BOUND_REREADING:
        finding_gap(sink, at,
                    "a loop that rereads a value was overtaken only in its first %d rounds",
                    REREADING_LIMIT);
        break;
    case BOUND_BUSY_ROUNDS:
        finding_gap(sink, at,
                    "a poll among other MPI calls was answered both ways only in the first rounds "
                    "of its loop");
        break;
    case BOUND_COUNTED_TRIES:
        finding_gap(sink, at, "a loop that gives up succeeded only at its first or last poll");
        break;
    }
}

void bounds_report(const GArray *bounds, const struct loops *loops, int polls,
                   struct finding_sink *sink)
{
    for (guint i = 0; bounds && i < bounds->len; i++) {
        struct bound bound = g_array_index(bounds, struct bound, i);
        if (!is_excused(loops, bound))
            report_bound(bound, polls, sink);
    }
}

#include "checker/explore/tree/walk.h"

#include "checker/explore/tree/plan_chooser.h"
#include "checker/explore/tree/unexplored.h"
#include "checker/order/state_log.h"
#include "core/common/hash.h"
#include "core/system/interruption.h"

/* A long run without choices needs no event log. */
enum { FIRST_LOG_EVENTS = 1 << 18 };

void visit_keep_only_run(struct visit *visit)
{
    if (visit->history.event_log)
        history_clear(&visit->history);
    g_clear_pointer(&visit->alternatives, g_array_unref);
    g_clear_pointer(&visit->runs_below, g_free);
    g_clear_pointer(&visit->event_log, log_free);
    visit->history.event_log = NULL;
}

static void visit_clear(void *pointer)
{
    struct visit *visit = pointer;
    visit_keep_only_run(visit);
    g_clear_pointer(&visit->bounds, g_array_unref);
    run_free(visit->run);
}

void visit_release(struct visit *visit)
{
    g_rc_box_release_full(visit, visit_clear);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static void shuffle(struct visit *visit, const struct walk *walk)
{
    uint64_t children = visit_children(visit);
    visit->stride = 1;
    if (!walk->options.shuffles || children == 0)
        return;
    uint64_t throw = hash_mix(walk->options.seed, visit->child);
    for (guint i = 0; i < walk->visits->len; i++)
        throw = hash_mix(throw, ((struct visit *)walk->visits->pdata[i])->child);
    visit->offset = throw % children;
    visit->stride = hash_mix(throw, 0) % children;
    while (common_divisor(children, visit->stride) != 1)
        visit->stride++;
}

static void give_lineages(struct visit *visit)
{
    for (int position = 0; position < (int)visit->history.points->len; position++) {
        struct point *point = history_point(&visit->history, position);
        if (point->lineage == 0)
            point->lineage = hash_mix(visit->identity, (uint64_t)position);
    }
}

static void study(struct visit *visit, const struct plan *plan,
                  const struct plan_chooser *plan_chooser)
{
    enum world_end end = visit->run->result.end;
    bool followed = !plan_chooser->strayed && plan_chooser->orders_due == 0;
    if (end == WORLD_UNSATISFIED && !plan_chooser->strayed) {
        visit->kind = VISIT_VOID;
        return;
    }
    if (visit->is_spot_check || end == WORLD_GAVE_UP || end == WORLD_FAILED ||
        (end == WORLD_STOPPED && !followed))
        return;
    const struct event_log *event_log = visit->event_log;
    if (followed && !event_log->has_choices && plan->points->len == 0 &&
        event_log->untried->len == 0 && !event_log->has_unseen_races)
        return;

    history_init(&visit->history, visit->event_log);
    visit->history.bounds = &visit->bounds;
    if (followed && plan_arrange(plan, &visit->history)) {
        give_lineages(visit);
        visit->alternatives = alternatives_find(&visit->history, &visit->omissions);
        unexplored_report(plan, &visit->history, visit->alternatives,
                          findings_sink(visit->run->findings));
    } else if (end != WORLD_STOPPED && !(followed && end == WORLD_DEADLOCKED)) {
        visit->kind = VISIT_STRAYED;
    }
}

static enum locking locking_of(const struct walk *walk, const struct visit *visit)
{
    const struct visit *root = walk->visits->len > 0 ? walk->visits->pdata[0] : NULL;
    return visit->locks_early               ? LOCKING_EARLY
           : !root || root->has_early_child ? LOCKING_AS_TOLD
                                            : LOCKING_BOTH_WAYS;
}

/* False if it is void, or if it has choices and its event log is not whole. */
static bool try_run(struct walk *walk, struct visit *visit, struct plan *plan)
{
    bool is_root = walk->visits->len == 0;
    bool is_first = is_root && walk->options.is_first;
    bool hashes = reduction_hashes(walk);
    visit->event_log = log_new(walk->options.has_choices || hashes ? SIZE_MAX : FIRST_LOG_EVENTS);
    if (hashes)
        visit->event_log->state_log = state_log_new(!(walk->options.modes & TREE_WHOLE_TARGETS));
    struct plan_chooser plan_chooser;
    plan_chooser_init(&plan_chooser, plan, walk->options.refusals, walk->options.loops,
                      &visit->bounds);
    plan_chooser.event_log = visit->event_log;
    visit->run = runner_run(
        walk->runner,
        &(struct run_options){.mode = is_first ? RUN_SILENT : RUN_CACHED,
                              .answers = is_root ? walk->options.start : NULL,
                              .keeps = is_first ? KEEP_ONE_STREAM : KEEP_NOTHING,
                              .chooser = &plan_chooser.chooser,
                              .observers = {&visit->event_log->observer, walk->options.observer},
                              .hashes_states = hashes,
                              .deadline_us = interruption_deadline_us(),
                              .locking = locking_of(walk, visit),
                              .skips_unseen_waits = !is_root,
                              .outlasts_faults = true,
                              .may_be_void = true,
                              .resumes = true});
    visit->omissions = plan_chooser.saw_poll ? OMITTED_POLLS : 0;
    visit->has_early_child = is_root && visit->run->early_locks_matter;
    walk->options.has_choices |= visit->event_log->has_choices;
    bool counts = !visit->run->result.is_void &&
                  !(visit->event_log->has_choices && visit->event_log->truncated);
    if (counts)
        study(visit, plan, &plan_chooser);
    plan_chooser_clear(&plan_chooser);
    return counts;
}

static void make_run(struct walk *walk, struct visit *visit, struct plan *plan)
{
    while (!try_run(walk, visit, plan)) {
        run_free(visit->run);
        log_free(visit->event_log);
        g_clear_pointer(&visit->bounds, g_array_unref);
    }
    visit->generation = walk->options.generation;
    if (!visit->is_spot_check)
        reduction_apply(walk, visit);
    shuffle(visit, walk);
}

static GPtrArray *visits_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)visit_release);
}

static struct visit *make_root(struct walk *walk, bool is_repeat)
{
    struct visit *root = g_rc_box_new0(struct visit);
    root->is_spot_check = is_repeat;
    struct plan plan;
    plan_init(&plan);
    make_run(walk, root, &plan);
    plan_clear(&plan);
    return root;
}

void walk_init(struct walk *walk, struct runner *runner, struct walk_options options)
{
    *walk = (struct walk){runner, options, visits_new(), seen_new()};
    g_ptr_array_add(walk->visits, make_root(walk, false));
}

struct walk walk_branch(const struct walk *walk)
{
    struct walk branch = {walk->runner, walk->options, visits_new()};
    branch.options.modes = TREE_NEVER_HASHES;
    g_ptr_array_add(branch.visits, g_rc_box_acquire(walk->visits->pdata[0]));
    return branch;
}

void walk_clear(struct walk *walk)
{
    g_ptr_array_unref(walk->visits);
    seen_free(walk->seen);
}

/* NULL for the child that takes its locks early. */
static const struct alternative *alternative_of(const struct visit *visit, uint64_t child)
{
    uint64_t children = visit_children(visit);
    uint64_t index = (child % children * visit->stride + visit->offset) % children;
    return index < visit->alternatives->len
               ? &g_array_index(visit->alternatives, struct alternative, index)
               : NULL;
}

static struct visit *make_child(struct walk *walk, uint64_t child, bool is_repeat)
{
    struct visit *parent = walk_here(walk);
    struct visit *visit = g_rc_box_new0(struct visit);
    visit->child = child;
    visit->identity = hash_mix(parent->identity, child);
    struct plan plan;
    plan_init(&plan);
    const struct alternative *alternative =
        visit_children(parent) > 0 ? alternative_of(parent, child) : NULL;
    visit->is_spot_check = is_repeat || (alternative && alternative->is_spot_check);
    visit->locks_early = parent->locks_early || !alternative;
    if (visit_children(parent) == 0)
        visit->kind = VISIT_STRAYED;
    else if (!alternative || plan_alternative(&plan, &parent->history, alternative))
        make_run(walk, visit, &plan);
    else
        visit->kind = VISIT_VOID;
    plan_clear(&plan);
    return visit;
}

struct visit *walk_descend(struct walk *walk, uint64_t child)
{
    g_ptr_array_add(walk->visits, make_child(walk, child, false));
    return walk_here(walk);
}

bool walk_has_merged(const struct walk *walk, uint64_t child)
{
    return reduction_merges(walk) &&
           seen_is_merged(walk->seen, hash_mix(walk_here(walk)->identity, child));
}

struct visit *walk_repeat(struct walk *walk)
{
    struct visit *here = g_ptr_array_steal_index(walk->visits, walk->visits->len - 1);
    struct visit *again =
        walk->visits->len > 0 ? make_child(walk, here->child, true) : make_root(walk, true);
    g_ptr_array_add(walk->visits, here);
    return again;
}

void walk_return(struct walk *walk, guint depth)
{
    g_ptr_array_set_size(walk->visits, (gint)depth + 1);
}

static struct waypoint waypoint_at(const struct walk *walk, guint depth)
{
    struct visit *visit = walk->visits->pdata[depth];
    if (visit->digest == 0 && visit->run)
        visit->digest =
            hash_mix(log_digest(visit->event_log), findings_fingerprint(visit->run->findings));
    return (struct waypoint){visit->child, visit->digest};
}

struct visit *walk_seek(struct walk *walk, const GArray *path)
{
    for (guint depth = 1; depth <= path->len; depth++) {
        struct waypoint wanted = g_array_index(path, struct waypoint, depth - 1);
        if (depth == walk->visits->len ||
            ((struct visit *)walk->visits->pdata[depth])->child != wanted.child) {
            walk_return(walk, depth - 1);
            walk_descend(walk, wanted.child);
        }
        if (waypoint_at(walk, depth).digest != wanted.digest)
            return NULL;
    }
    walk_return(walk, path->len);
    return walk_here(walk);
}

GArray *walk_path(const struct walk *walk, guint depth)
{
    GArray *path = g_array_new(false, false, sizeof(struct waypoint));
    for (guint i = 1; i <= depth; i++) {
        struct waypoint waypoint = waypoint_at(walk, i);
        g_array_append_val(path, waypoint);
    }
    return path;
}

/* Knuth's estimate: a child is taken to branch at the later points as much as its parent. */
static void estimate_positions(struct visit *visit)
{
    guint points = visit->history.points->len;
    double *below = visit->runs_below = g_new0(double, points);
    for (guint i = 0; i < visit->alternatives->len; i++)
        below[g_array_index(visit->alternatives, struct alternative, i).position]++;
    double product = 1;
    for (guint position = points; position-- > 0;) {
        double ways = 1 + below[position];
        below[position] = product;
        product *= ways;
    }
}

double visit_estimate(struct visit *visit, uint64_t first, uint64_t end)
{
    enum { SAMPLES = 1024 };
    end = MIN(end, visit_children(visit));
    if (first >= end)
        return 0;
    if (!visit->runs_below)
        estimate_positions(visit);
    uint64_t step = (end - first) / SAMPLES + 1;
    double runs = 0;
    for (uint64_t child = first; child < end; child += step) {
        const struct alternative *alternative = alternative_of(visit, child);
        runs += (alternative ? visit->runs_below[alternative->position] : 1) * (double)step;
    }
    return runs;
}

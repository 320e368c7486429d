#include "checker/explore/tree/task.h"

#include "core/common/hash.h"
#include "core/system/interruption.h"

/* Shards deal out the subtrees at this depth, and each passes through the runs above. */
enum { SHARD_DEPTH = 2 };

struct child_range {
    uint64_t first, end;
};

struct descent {
    const struct task *task;
    struct walk *walk;
    const struct task_options *task_options;
    GArray *ranges; /* of the children left, at each depth from the task's on */
    struct slice *slice;
};

struct task *task_new(enum task_kind kind, GArray *path, uint64_t first, uint64_t end,
                      double estimate)
{
    struct task task = {kind, path, first, end, estimate};
    return g_memdup2(&task, sizeof task);
}

void task_free(struct task *task)
{
    if (!task)
        return;
    g_array_unref(task->path);
    g_free(task);
}

struct task *task_split(struct task *task)
{
    /* Workers stay close together, so that little is done past the first fault. */
    enum { LONGEST_FIRST_PART = 64 };
    uint64_t children = task->end - task->first;
    if (children < 2)
        return NULL;
    uint64_t kept = MIN(children / 2, LONGEST_FIRST_PART);
    double moved = task->estimate * (1 - (double)kept / (double)children);
    struct task *later =
        task_new(task->kind, g_array_ref(task->path), task->first + kept, task->end, moved);
    task->end = later->first;
    task->estimate *= (double)kept / (double)children;
    return later;
}

uint64_t visit_fault_signature(const struct visit *visit)
{
    const struct run *run = visit->run;
    bool troubled = run && (run->result.end == WORLD_GAVE_UP || run->result.end == WORLD_FAILED);
    uint64_t trouble = visit->omissions << 3 | (run && run->result.reaches_out) << 2 |
                       (visit->kind == VISIT_STRAYED) << 1 | troubled;
    /* A tree that has started again has to meet its bounds again. */
    uint64_t bounds = visit->bounds ? bounds_digest(visit->bounds) + visit->generation : 0;
    return hash_mix(run ? findings_fingerprint(run->findings) : 0, trouble + (bounds << 8));
}

uint64_t visit_output_signature(const struct visit *visit)
{
    return visit->run && visit->run->result.end == WORLD_FINISHED
               ? transcript_digest(&visit->run->transcript)
               : visit_fault_signature(visit);
}

static bool is_notable(const struct visit *visit, const struct task_options *task_options)
{
    return visit->wishes != 0 ||
           !g_hash_table_contains(task_options->known,
                                  GSIZE_TO_POINTER(visit_fault_signature(visit))) ||
           (task_options->compares_output &&
            !g_hash_table_contains(task_options->known,
                                   GSIZE_TO_POINTER(visit_output_signature(visit))));
}

static bool is_ours(const struct descent *descent, guint depth, uint64_t child)
{
    const struct task_options *task_options = descent->task_options;
    if (descent->task->kind != TASK_DESCENDANTS)
        return depth > 1 || child % task_options->shards == task_options->shard;
    return depth != SHARD_DEPTH ||
           (walk_here(descent->walk)->child + child) % task_options->shards == task_options->shard;
}

static struct child_range children_to_visit(const struct descent *descent,
                                            const struct visit *visit)
{
    /* Below a run that has been merged there is too little to be worth making it twice. */
    bool descends = descent->task->kind == TASK_DESCENDANTS || visit->is_merged ||
                    descent->walk->visits->len > 2;
    return (struct child_range){0, descends ? visit_children(visit) : 0};
}

static void count_run(const struct descent *descent, const struct visit *visit)
{
    struct slice *slice = descent->slice;
    slice->runs++;
    if (visit->run && descent->task_options->coverage)
        coverage_list_marks(descent->task_options->coverage, visit->run->logger.answers,
                            slice->marks);
    g_array_append_vals(slice->marks, &(uint32_t){SLICE_RUN_END}, 1);
}

/* Returns false if the task is done. */
static bool visit_next(struct descent *descent)
{
    struct child_range *range =
        &g_array_index(descent->ranges, struct child_range, descent->ranges->len - 1);
    if (range->first == range->end)
        return g_array_set_size(descent->ranges, descent->ranges->len - 1)->len > 0;
    guint depth = descent->task->path->len + descent->ranges->len;
    uint64_t child = range->first++;
    walk_return(descent->walk, depth - 1);
    bool passes = descent->task->kind == TASK_DESCENDANTS && depth == 1;
    if (!is_ours(descent, depth, child) || (passes && walk_has_merged(descent->walk, child)))
        return true;

    const struct visit *visit = walk_descend(descent->walk, child);
    struct child_range below = children_to_visit(descent, visit);
    g_array_append_val(descent->ranges, below);
    /* A run that passes was looked at before, but with unsteady timing it is a new one. */
    bool is_foreign = passes && visit->alternatives && descent->task_options->shards > 1;
    if (visit->kind == VISIT_VOID || is_foreign || interruption_signal())
        return true;
    if (!passes && !visit->is_spot_check)
        count_run(descent, visit);
    if (is_notable(visit, descent->task_options))
        descent->slice->notable = walk_path(descent->walk, depth);
    return true;
}

static void leave_rest(struct descent *descent)
{
    enum task_kind kind = descent->task->kind;
    for (guint i = descent->ranges->len; i-- > 0;) {
        struct child_range range = g_array_index(descent->ranges, struct child_range, i);
        guint depth = descent->task->path->len + i;
        if (range.first == range.end)
            continue;
        double estimate =
            kind == TASK_DESCENDANTS
                ? visit_estimate(descent->walk->visits->pdata[depth], range.first, range.end) /
                      (depth < SHARD_DEPTH ? (double)descent->task_options->shards : 1)
                : 0;
        g_ptr_array_add(descent->slice->rest, task_new(kind, walk_path(descent->walk, depth),
                                                       range.first, range.end, estimate));
    }
}

struct slice *task_work(const struct task *task, struct walk *walk,
                        const struct task_options *task_options, gint64 duration_us)
{
    struct slice *slice = slice_new();
    gint64 start = g_get_monotonic_time();
    const struct visit *parent = walk_seek(walk, task->path);
    slice->is_lost = !parent;
    if (!parent)
        return slice;
    /* Finding the place again should be a small part of the work. */
    gint64 now = g_get_monotonic_time();
    gint64 end = now + MAX(duration_us, 4 * (now - start));

    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(struct child_range));
    struct child_range range = {task->first, task->end};
    if (visit_children(parent) == 0)
        range.end = MIN(range.end, range.first + 1);
    g_array_append_val(ranges, range);
    struct descent descent = {task, walk, task_options, ranges, slice};
    while (visit_next(&descent) && !slice->notable && !interruption_is_due() &&
           g_get_monotonic_time() < end)
        continue;
    leave_rest(&descent);
    return slice;
}

void slice_take_runs(struct slice *slice, uint64_t runs, struct coverage *coverage)
{
    slice->runs -= runs;
    guint taken = 0;
    for (; runs > 0; taken++) {
        const uint32_t *mark = &g_array_index(slice->marks, uint32_t, taken);
        if (*mark == SLICE_RUN_END)
            runs--;
        else
            coverage_mark(coverage, mark, 1);
    }
    if (taken > 0)
        g_array_remove_range(slice->marks, 0, taken);
}

struct slice *slice_new(void)
{
    struct slice *slice = g_new0(struct slice, 1);
    slice->marks = g_array_new(false, false, sizeof(uint32_t));
    slice->rest = g_ptr_array_new_with_free_func((GDestroyNotify)task_free);
    return slice;
}

void slice_free(struct slice *slice)
{
    if (!slice)
        return;
    g_clear_pointer(&slice->notable, g_array_unref);
    g_array_unref(slice->marks);
    g_ptr_array_unref(slice->rest);
    g_free(slice);
}

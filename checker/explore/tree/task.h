/* task.h: a piece of the tree of runs, and a slice of work on it.
 * Runs have one order: the root, its children, and then the rest depth first. A slice works from
 * the start of its task and returns what is left, so how the work is cut up never shows. */
#ifndef MPISIM_TASK_H
#define MPISIM_TASK_H

#include "checker/explore/sampling/coverage.h"
#include "checker/explore/tree/walk.h"

enum task_kind {
    TASK_CHILDREN,    /* of the root, and what is below those that are merged */
    TASK_DESCENDANTS, /* the children and all below them, but those of the root only pass */
};

struct task {
    enum task_kind kind;
    GArray *path;        /* of the parent */
    uint64_t first, end; /* of its children */
    double estimate;     /* of its runs */
};

struct task *task_new(enum task_kind kind, GArray *path, uint64_t first, uint64_t end,
                      double estimate);
void task_free(struct task *task);

/* Moves the later half to a new task; NULL if there is only one child. */
struct task *task_split(struct task *task);

/* What holds for every slice. */
struct task_options {
    uint64_t shard, shards; /* from 0 */
    bool compares_output;
    GHashTable *known;         /* the signatures that have been dealt with */
    struct coverage *coverage; /* or NULL */
};

/* Two numbers that are equal for runs that need not both be looked at. */
uint64_t visit_fault_signature(const struct visit *visit);
uint64_t visit_output_signature(const struct visit *visit);

#define SLICE_RUN_END UINT32_MAX

struct slice {
    uint64_t runs;
    GArray *marks;   /* of the coverage; those of each run end with SLICE_RUN_END */
    GArray *notable; /* the path of its last run, if that has a signature that is not known */
    bool is_lost;    /* the way to its task could not be repeated, so it did nothing */
    GPtrArray *rest; /* of tasks, in order */
};

/* Stops at a notable run, after `duration_us`, and at a signal. */
struct slice *task_work(const struct task *task, struct walk *walk,
                        const struct task_options *task_options, gint64 duration_us);

/* Takes so many runs off the slice, and gives their marks to the coverage, which may be NULL. */
void slice_take_runs(struct slice *slice, uint64_t runs, struct coverage *coverage);

struct slice *slice_new(void);
void slice_free(struct slice *slice);

#endif

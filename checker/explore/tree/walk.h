/* walk.h: a place in the tree of runs, with the runs on the way to it.
 * A path names a run by the number of each child from the root on. The tree is the same in every
 * process, so a path is all that workers and shards need to exchange. The exception is a program
 * whose timing varies by itself, as with a random sleep, and the digests in a path reveal that. */
#ifndef MPISIM_WALK_H
#define MPISIM_WALK_H

#include "checker/alternatives/alternatives.h"
#include "checker/alternatives/bounds.h"
#include "checker/explore/tree/reduction.h"
#include "checker/runner/runner.h"

enum visit_kind {
    VISIT_MADE,
    VISIT_VOID,    /* no such behaviour exists, or a director forbids it */
    VISIT_STRAYED, /* the program did not repeat what it did before */
};

/* One step of a path. */
struct waypoint {
    uint64_t child, digest;
};

struct visit {
    enum visit_kind kind;
    bool is_spot_check;   /* as in struct alternative */
    bool locks_early;     /* as LOCKING_EARLY, and so do all runs below it */
    bool is_merged;       /* from some point on, an earlier run has its alternatives */
    bool has_early_child; /* the root has a last child that starts afresh with `locks_early` */
    uint64_t child;       /* its number among its parent's */
    uint64_t identity;    /* a hash of those numbers, from the root on */
    unsigned generation;  /* of its tree */
    unsigned wishes;      /* the tree_modes that the tree should have, and has not */
    uint64_t digest;      /* of its order of events and its findings; 0 until a path needs it */
    struct run *run;      /* NULL if it was void without a run */
    struct event_log *event_log;
    struct history history;
    GArray *alternatives; /* NULL if it has none */
    unsigned omissions;
    GArray *bounds;
    uint64_t stride, offset; /* of the shuffle of its children */
    double *runs_below;      /* an estimate, for a child at each position */
};

struct walk_options {
    int refusals; /* as in struct plan_chooser */
    bool shuffles;
    uint64_t seed;
    const GArray *start; /* answers that replace the defaults of the root's run, or NULL */
    bool is_first; /* no run came before the root's: all its ranks are real, and its output is kept
                    */
    bool has_choices;          /* as far as is known */
    struct loops *loops;       /* or NULL */
    struct observer *observer; /* a further one, or NULL */
    unsigned generation;       /* how often the tree has started again */
    unsigned modes;            /* of enum tree_mode */
};

struct walk {
    struct runner *runner;
    struct walk_options options;
    GPtrArray *visits; /* from the root on */
    struct seen *seen;
};

/* Makes the root's run. */
void walk_init(struct walk *walk, struct runner *runner, struct walk_options options);

/* Another walk, which starts at the same root, and merges nothing. */
struct walk walk_branch(const struct walk *walk);

void walk_clear(struct walk *walk);

static inline struct visit *walk_here(const struct walk *walk)
{
    return walk->visits->pdata[walk->visits->len - 1];
}

static inline uint64_t visit_children(const struct visit *visit)
{
    return visit->alternatives ? visit->alternatives->len + visit->has_early_child : 0;
}

/* Goes on to a child of this run. A number past the last child starts again from the first. */
struct visit *walk_descend(struct walk *walk, uint64_t child);

/* Whether that child of this run has been made before, and was merged or has no children. */
bool walk_has_merged(const struct walk *walk, uint64_t child);

/* Makes this run once more, without its alternatives. The caller releases the result. */
struct visit *walk_repeat(struct walk *walk);
void visit_release(struct visit *visit);

/* Goes back to the run at that depth, of which the root's is 0. */
void walk_return(struct walk *walk, guint depth);

/* Goes to the end of a path, repeating the runs that it has to. NULL if one came out otherwise. */
struct visit *walk_seek(struct walk *walk, const GArray *path);

/* The waypoints to the run at that depth. The caller unrefs it. */
GArray *walk_path(const struct walk *walk, guint depth);

/* A guess at how many runs there are among the children from `first` to `end`, and below them. */
double visit_estimate(struct visit *visit, uint64_t first, uint64_t end);

/* Frees all that is needed only to descend from it. */
void visit_keep_only_run(struct visit *visit);

#endif

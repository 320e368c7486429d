/* reduction.h: the ways in which a tree is made smaller, and when each is worth it and is sound.
 * A run may show that the tree needs other modes than it has. It then starts again from its root.
 * Modes are only ever added, so that happens a few times at most. */
#ifndef MPISIM_REDUCTION_H
#define MPISIM_REDUCTION_H

#include "checker/explore/states/seen.h"

enum tree_mode {
    TREE_MERGES = 1,          /* ranks hash their states, for as long as merging may pay */
    TREE_CLOSES_LOOPS = 2,    /* they always do, which shows the rounds of a loop that only waits */
    TREE_WHOLE_TARGETS = 4,   /* all atomic calls on a target compete, whatever bytes they use */
    TREE_CAREFUL = 8,         /* the program cancels, or has ready sends */
    TREE_IGNORES_OUTPUT = 16, /* more outcomes have been seen than a report counts */
    TREE_NEVER_HASHES = 32,   /* it takes too long, or shards must all have the same tree */
};

struct walk;
struct visit;

/* Whether the walk's next run has a state log, and whether its runs must be made in order. */
bool reduction_hashes(const struct walk *walk);
bool reduction_merges(const struct walk *walk);

/* For a run that has been studied: sets its wishes, and takes away the alternatives that other runs
 * stand for. */
void reduction_apply(struct walk *walk, struct visit *visit);

#endif

/* intervals.h: a set of byte ranges, which may overlap, searched by the bytes that they share.
 * It is a treap in order of start, then of insertion. Every operation takes logarithmic time. */
#ifndef MPISIM_INTERVALS_H
#define MPISIM_INTERVALS_H

#include "core/common/base.h"

/* The bytes from `start` up to, but without, `end`. */
struct range {
    intptr_t start, end;
};

static inline int64_t range_bytes(struct range range)
{
    return range.end - range.start;
}

static inline bool range_holds(struct range range, intptr_t address)
{
    return range.start <= address && address < range.end;
}

static inline bool ranges_meet(struct range a, struct range b)
{
    return a.start < b.end && b.start < a.end;
}

static inline bool range_covers(struct range outer, struct range inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* Of two that meet. */
static inline struct range ranges_shared(struct range a, struct range b)
{
    return (struct range){larger(a.start, b.start), smaller(a.end, b.end)};
}

/* The least that holds both. */
static inline struct range ranges_joined(struct range a, struct range b)
{
    return (struct range){smaller(a.start, b.start), larger(a.end, b.end)};
}

enum interval_side { INTERVAL_LEFT, INTERVAL_RIGHT };

/* Embed one in whatever the range belongs to, and set `range` before adding it. */
struct interval {
    struct range range;
    intptr_t reach;  /* the largest end in this subtree */
    uint64_t serial; /* among those of its start: a counter would make a loop's memory ever new */
    struct interval *children[2];
};

/* All zeros is the empty set. It owns no memory. */
struct intervals {
    struct interval *root;
};

void intervals_add(struct intervals *set, struct interval *interval);
void intervals_remove(struct intervals *set, struct interval *interval);

/* The first interval that shares a byte with `range`, or NULL. */
static inline struct interval *intervals_find(const struct intervals *set, struct range range)
{
    struct interval *node = set->root;
    while (node) {
        /* If the left side reaches the range and yet misses it, all the rest starts too late. */
        if (node->children[INTERVAL_LEFT] && node->children[INTERVAL_LEFT]->reach > range.start)
            node = node->children[INTERVAL_LEFT];
        else if (node->range.start >= range.end)
            return NULL;
        else if (node->range.end > range.start)
            return node;
        else
            node = node->children[INTERVAL_RIGHT];
    }
    return NULL;
}

/* Visits all of those in order, while `visit` returns true. Returns false if it was stopped.
 * `visit` must not change the set. */
typedef bool interval_visitor(void *context, struct interval *interval);
bool intervals_visit(const struct intervals *set, struct range range, interval_visitor *visit,
                     void *context);

/* The last interval that starts below the address, or NULL. */
struct interval *intervals_last_before(const struct intervals *set, intptr_t address);

#endif

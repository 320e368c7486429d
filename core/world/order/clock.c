#include "core/world/order/clock.h"

#include <glib.h>

enum { DIGIT_BITS = 4, FANOUT = 1 << DIGIT_BITS };

struct clock {
    int references;
    int level; /* 0 for a leaf; a child is one level lower */
    union {
        uint64_t ticks[FANOUT];
        struct clock *children[FANOUT];
    };
};

static int digit(int process, int level)
{
    return process >> level * DIGIT_BITS & (FANOUT - 1);
}

static bool covers(int level, int process)
{
    return (int64_t)process >> (level + 1) * DIGIT_BITS == 0;
}

uint64_t clock_get(const struct clock *clock, int process)
{
    if (clock && !covers(clock->level, process))
        return 0;
    while (clock && clock->level > 0)
        clock = clock->children[digit(process, clock->level)];
    return clock ? clock->ticks[digit(process, 0)] : 0;
}

static struct clock *clock_retain(struct clock *clock)
{
    if (clock)
        clock->references++;
    return clock;
}

void clock_clear(struct clock **clock)
{
    struct clock *node = g_steal_pointer(clock);
    if (!node || --node->references > 0)
        return;
    for (int i = 0; node->level > 0 && i < FANOUT; i++)
        clock_clear(&node->children[i]);
    g_free(node);
}

static struct clock *node_new(int level)
{
    struct clock *node = g_new0(struct clock, 1);
    node->references = 1;
    node->level = level;
    return node;
}

/* Makes the tree as tall as `level`, without changing what it says. */
static void lift(struct clock **clock, int level)
{
    if (!*clock)
        *clock = node_new(level);
    while ((*clock)->level < level) {
        struct clock *parent = node_new((*clock)->level + 1);
        parent->children[0] = *clock;
        *clock = parent;
    }
}

static void make_private(struct clock **clock)
{
    if ((*clock)->references == 1)
        return;
    (*clock)->references--;
    struct clock *copy = g_memdup2(*clock, sizeof **clock);
    copy->references = 1;
    for (int i = 0; copy->level > 0 && i < FANOUT; i++)
        clock_retain(copy->children[i]);
    *clock = copy;
}

void clock_raise(struct clock **clock, int process, uint64_t tick)
{
    if (clock_get(*clock, process) >= tick)
        return;
    int level = *clock ? (*clock)->level : 0;
    while (!covers(level, process))
        level++;
    for (;; level--) {
        lift(clock, level);
        make_private(clock);
        if (level == 0)
            break;
        clock = &(*clock)->children[digit(process, level)];
    }
    (*clock)->ticks[digit(process, 0)] = tick;
}

/* The join of two trees of one level. Where they are equal it is `other`, so that clocks which
 * have come to say the same end up as the same nodes. */
static struct clock *joined(struct clock *own, struct clock *other)
{
    if (!own || !other || own == other)
        return clock_retain(other ? other : own);
    struct clock both = {.references = 1, .level = own->level};
    for (int i = 0; i < FANOUT; i++) {
        if (both.level == 0)
            both.ticks[i] = MAX(own->ticks[i], other->ticks[i]);
        else
            both.children[i] = joined(own->children[i], other->children[i]);
    }
    struct clock *same = NULL;
    if (memcmp(both.ticks, other->ticks, sizeof both.ticks) == 0)
        same = other;
    else if (memcmp(both.ticks, own->ticks, sizeof both.ticks) == 0)
        same = own;
    else
        return g_memdup2(&both, sizeof both);
    for (int i = 0; both.level > 0 && i < FANOUT; i++)
        clock_clear(&both.children[i]);
    return clock_retain(same);
}

void clock_join(struct clock **clock, struct clock *other)
{
    if (!other || other == *clock)
        return;
    struct clock *theirs = clock_retain(other);
    if (*clock) {
        lift(clock, theirs->level);
        lift(&theirs, (*clock)->level);
    }
    struct clock *result = joined(*clock, theirs);
    clock_clear(clock);
    clock_clear(&theirs);
    *clock = result;
}

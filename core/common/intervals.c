#include "core/common/intervals.h"

static uint64_t priority(const struct interval *interval)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (interval->serial * odd + (uint64_t)interval->range.start) * odd;
    return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static enum interval_side side_of(const struct interval *interval, const struct interval *parent)
{
    if (interval->range.start != parent->range.start)
        return interval->range.start < parent->range.start ? INTERVAL_LEFT : INTERVAL_RIGHT;
    return interval->serial < parent->serial ? INTERVAL_LEFT : INTERVAL_RIGHT;
}

static struct interval *refreshed(struct interval *node)
{
    node->reach = node->range.end;
    for (enum interval_side side = INTERVAL_LEFT; side <= INTERVAL_RIGHT; side++)
        if (node->children[side])
            node->reach = larger(node->reach, node->children[side]->reach);
    return node;
}

static struct interval *with(struct interval *node, struct interval *interval)
{
    if (!node)
        return interval;
    if (node->range.start == interval->range.start)
        interval->serial = node->serial + 1;
    enum interval_side side = side_of(interval, node);
    struct interval *child = with(node->children[side], interval);
    if (child != interval || priority(child) <= priority(node)) {
        node->children[side] = child;
        node->reach = larger(node->reach, interval->range.end);
        return node;
    }
    node->children[side] = child->children[!side];
    child->children[!side] = refreshed(node);
    return refreshed(child);
}

static struct interval *joined(struct interval *left, struct interval *right)
{
    if (!left || !right)
        return left ? left : right;
    if (priority(left) > priority(right)) {
        left->children[INTERVAL_RIGHT] = joined(left->children[INTERVAL_RIGHT], right);
        return refreshed(left);
    }
    right->children[INTERVAL_LEFT] = joined(left, right->children[INTERVAL_LEFT]);
    return refreshed(right);
}

static struct interval *without(struct interval *node, const struct interval *interval)
{
    if (node == interval)
        return joined(node->children[INTERVAL_LEFT], node->children[INTERVAL_RIGHT]);
    enum interval_side side = side_of(interval, node);
    node->children[side] = without(node->children[side], interval);
    return refreshed(node);
}

void intervals_add(struct intervals *set, struct interval *interval)
{
    interval->reach = interval->range.end;
    interval->serial = 0;
    interval->children[INTERVAL_LEFT] = interval->children[INTERVAL_RIGHT] = NULL;
    set->root = with(set->root, interval);
}

void intervals_remove(struct intervals *set, struct interval *interval)
{
    set->root = without(set->root, interval);
}

static bool visit_from(struct interval *node, struct range range, interval_visitor *visit,
                       void *context)
{
    for (; node && node->reach > range.start; node = node->children[INTERVAL_RIGHT]) {
        if (!visit_from(node->children[INTERVAL_LEFT], range, visit, context))
            return false;
        if (node->range.start >= range.end)
            break;
        if (node->range.end > range.start && !visit(context, node))
            return false;
    }
    return true;
}

bool intervals_visit(const struct intervals *set, struct range range, interval_visitor *visit,
                     void *context)
{
    return visit_from(set->root, range, visit, context);
}

struct interval *intervals_last_before(const struct intervals *set, intptr_t address)
{
    struct interval *last = NULL;
    for (struct interval *node = set->root; node;) {
        bool is_below = node->range.start < address;
        if (is_below)
            last = node;
        node = node->children[is_below ? INTERVAL_RIGHT : INTERVAL_LEFT];
    }
    return last;
}

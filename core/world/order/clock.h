/* clock.h: vector clocks that share what they have in common.
 * A clock maps process ids to ticks. It is an immutable, counted radix tree, and NULL is the clock
 * of all zeros. A join skips the subtrees that both have, so after a collective 10,000 ranks hold
 * one clock between them, and a message costs only what its sender knows and its receiver not. */
#ifndef MPISIM_CLOCK_H
#define MPISIM_CLOCK_H

#include "core/common/base.h"

struct clock;

uint64_t clock_get(const struct clock *clock, int process);

/* These replace `*clock`, whose reference they take over, with one that is at least as late. */
void clock_raise(struct clock **clock, int process, uint64_t tick);
void clock_join(struct clock **clock, struct clock *other);

/* Drops the reference, and leaves NULL. */
void clock_clear(struct clock **clock);

#endif

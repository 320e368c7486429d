/* bounds.h: the places where a bound of the explorer has left behaviours out. Each is a gap, unless
 * it is in a loop that only waits: one that was seen to come back to the very same state. */
#ifndef MPISIM_BOUNDS_H
#define MPISIM_BOUNDS_H

#include "core/world/interface/chooser.h"

enum bound_kind {
    BOUND_POLLS,
    BOUND_OVERTAKING,
    BOUND_REREADING,
    BOUND_BUSY_ROUNDS, /* from here on, they are gaps in any loop */
    BOUND_COUNTED_TRIES,
    BOUND_CHANGING_POLLS, /* as BOUND_POLLS, in a loop that is known to do more than wait */
};

struct bound {
    enum bound_kind kind;
    const struct site *site;
};

/* A set of them is an array, which is NULL while it is empty. Adding to no set does nothing. */
bool bounds_have(const GArray *bounds, struct bound bound);
void bounds_add(GArray **bounds, struct bound bound);
uint64_t bounds_digest(const GArray *bounds);

/* What the runs so far have shown of the program's loops. */
struct loops;
struct loops *loops_new(void);
void loops_free(struct loops *loops);

/* The thread has made a call in vain at that site. `is_first` if it is the first of this run. */
void loops_inspect(struct loops *loops, struct world *world, const struct thread *thread,
                   const struct site *site, bool is_first);

/* True only the first time for a site, and never if its loop only waits. */
bool loops_begin_trial(struct loops *loops, struct bound bound);

/* How many refusals the loop gets before it meets that bound; 0 for the usual number. */
void loops_set_patience(struct loops *loops, struct bound bound, int refusals);
int loops_patience(const struct loops *loops, struct bound bound);

/* `polls` is the value of --polls. */
void bounds_report(const GArray *bounds, const struct loops *loops, int polls,
                   struct finding_sink *sink);

#endif

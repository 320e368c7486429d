/* race.h: races on one member's window memory.
 * Two accesses race if they share a byte, one writes, they are not both atomic on the same type,
 * and the earlier one's end does not happen before the later one's start (12.7). Atomic ones on one
 * type conflict only if their arithmetic differs (12.2.1). */
#ifndef MPISIM_WORLD_RMA_RACE_H
#define MPISIM_WORLD_RMA_RACE_H

#include "core/world/access/access_table.h"

struct window_member;
struct window_call;

/* What an atomic fetch has shown: the atomic updates of these bytes, up to that one, are done. */
struct fetched_value {
    struct range range;
    uint64_t update;
};

struct window_access {
    struct data_access base;    /* its atomic group is the datatype */
    bool sets_flag;             /* a remote write that is small enough to poll for */
    bool may_be_polled;         /* it does, and no fence is needed to complete it */
    bool was_loaded, is_polled; /* see flags.h */
    uint64_t updates_before;    /* how many writes the target had had when it was made */
    struct process_tick began; /* of one with arithmetic; whoever fetches its result learns of it */
    struct process_tick issued; /* of one that sets a flag; the flag itself does not tell of it */
    uint64_t update; /* of an atomic flag: its number at the target, once it is applied */
};

static inline void window_access_release(struct window_access *access)
{
    access_release(&access->base);
}

/* Records an access of the step to the target's memory, and reports a race. */
void race_check(const struct window_call *step, struct window_member *target,
                struct window_access *access, const struct range *runs, size_t run_count);

/* The same for a load or store of the owner, or of any member of a shared window. */
void race_check_local(const struct window_call *step, struct window_member *target, bool writes,
                      const struct range *runs, size_t run_count);

/* For findings: its call, "a load" or "a store". */
const char *race_access_name(const struct data_access *access);

/* The owner frees the window: reports its loads that were no polls after all. */
void race_conclude(const struct window_call *step);

#endif

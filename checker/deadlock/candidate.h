/* candidate.h: a state in which the replay is stuck, as a finding and a schedule. */
#ifndef MPISIM_CANDIDATE_H
#define MPISIM_CANDIDATE_H

#include "checker/deadlock/cycle.h"
#include "checker/schedule/schedule.h"

struct candidate {
    bool proved;            /* if not, only a run that follows `answers` can tell if it hangs */
    bool is_firm;           /* no wait on its cycle is a poll */
    struct finding finding; /* it has no locations if the replay showed no cycle */
    uint64_t lines;         /* a digest of the sites on the cycle */
    GArray *answers;        /* of a schedule that makes it happen */
    GArray *locations;
    GPtrArray *arguments;
};

/* A claim that the run has granted. */
struct grant {
    const struct thread *thread;
    uint32_t count; /* of its operation */
    uint64_t resource;
};

/* The replay and what the run has decided so far. */
struct stuck_state {
    struct replay *replay;
    const struct wait_graph *graph;
    bool firm_only; /* as in cycle_find */
    const GArray *choices, *grants;
};

struct candidate *candidate_new(const struct stuck_state *stuck);

/* One with a copy of the finding, and no answers. */
struct candidate *candidate_of_finding(const struct finding *finding);

void candidate_free(struct candidate *candidate);

/* What candidate_new would give as `lines`. */
uint64_t stuck_state_lines(const struct stuck_state *stuck);

/* Has its schedule make the operation wait, if the run let it complete early. */
void candidate_deny(struct candidate *candidate, struct replay_operation *operation);

/* The same for all that the stuck threads wait for. */
void candidate_deny_all(struct candidate *candidate, const struct stuck_state *stuck);

#endif

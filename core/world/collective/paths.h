/* paths.h: where the members of a communicator began to reach its collectives by different call
 * stacks. That is legal, so it only explains a later fault.
 * A member that is a collective behind goes on to call from where the other has been. It is back in
 * step once all call from one site at which none had been apart. Memory is constant. */
#ifndef MPISIM_WORLD_COLLECTIVE_PATHS_H
#define MPISIM_WORLD_COLLECTIVE_PATHS_H

#include "core/world/collective/instance.h"

enum { PARTINGS_KEPT = 16 };

/* Two members that reached one collective from different sites. */
struct parting {
    int members[2];
    const struct site *sites[2];
    bool is_root[2];
    uint64_t key; /* of the first such collective */
    bool repeats;
};

/* Since the members were last in step. All zeros while they are. */
struct paths {
    int count;
    bool has_forgotten, has_shift;
    struct parting shift; /* the earliest after which one member followed the other */
    struct parting recent[PARTINGS_KEPT]; /* oldest first, and all different */
};

/* Whether the members that have entered came from more than one site. */
bool paths_differ(const struct instance *instance);

/* Takes the communicator's collectives in their order. Members may be missing. */
void paths_follow(struct paths *paths, const struct instance *instance);

/* Appends the locations of a parting that may explain a fault. `next` is the collective after those
 * that were followed, or NULL. With `needs_shift`, only if one member is known to have fallen
 * behind. False if there is none. */
bool paths_explain(const struct communicator *communicator, struct paths paths,
                   const struct instance *next, bool needs_shift, GArray *locations);

#endif

/* collective.h: collectives. Each is one instance that says, for every member, whom it must wait
 * for. Members are matched by the order of their calls on a communicator, and the rounds of a
 * persistent collective by their number. */
#ifndef MPISIM_WORLD_COLLECTIVE_H
#define MPISIM_WORLD_COLLECTIVE_H

#include "core/wire/collective.h"
#include "core/world/engine/communicator.h"
#include "core/world/engine/operation.h"

struct collective_view {
    uint64_t serial; /* of the collective, among those of the run; the same for all its members */
    enum collective_pattern pattern;
    int root; /* a member, or ROOT_UNKNOWN */
    int size, first_size;
    int member;
    int64_t bytes; /* that this member sends to or gets from one peer, at most */
    enum need need;
    const struct block *sources; /* for NEED_LISTED; a peer may repeat, or be the member itself */
    int source_count;
    bool may_synchronise; /* an MPI may make it wait for all, though `need` does not */
    bool synchronises;    /* this run does; CHOICE_SYNC decides that after observer->started */
};

/* For an OPERATION_COLLECTIVE, from observer->started to observer->retired. */
struct collective_view collective_view(const struct operation *operation);

static inline struct seat collective_seat(const struct collective_view *view)
{
    return (struct seat){view->member, view->root, view->size, view->first_size};
}

entry_handler collective_commit;

/* Whether some members have entered a collective that others have not. */
bool collectives_are_open(const struct communicator *communicator);

void collectives_destroy(struct world *world, struct communicator *communicator);

#endif

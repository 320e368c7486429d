/* communicator.h: who can talk to whom.
 * Ranks build communicators themselves, out of collectives, and derive the same 64-bit context
 * from the same history. Each member announces the result; the first announcement defines it. */
#ifndef MPISIM_COMMUNICATOR_H
#define MPISIM_COMMUNICATOR_H

#include "core/world/engine/world.h"

/* Members are numbered through the first group and on through the second, if there is one.
 * The struct is freed some time after all members have destroyed it, unless something still needs
 * it: a hold, a link between jobs, or a collective that not all have entered. */
struct communicator {
    const struct world *world;
    uint64_t context;
    enum comm_role role;
    const char *name; /* the latest that a member gave it or its window; interned; or NULL */
    const struct process *maker; /* the first member of the oldest job to announce it */
    const struct site *made_at;
    int size;                   /* of both groups together */
    int first_size;             /* less than `size` for an intercommunicator */
    int *processes;             /* by member */
    struct mailbox **mailboxes; /* by member; made when first used */
    struct collectives *collectives;
    struct window *window;  /* if it is a window's own */
    GPtrArray *linked_jobs; /* NULL unless it keeps several jobs connected */
    bool freed;
    int announced; /* members that have made it */
    int departed;  /* members that will never name it again */
    int64_t holds; /* of its operations, and of observers */
};

entry_handler communicator_commit, communicator_commit_release;

/* The communicator in which `process` is member `member`, or NULL if there is none such. */
struct communicator *communicator_find(struct world *world, uint64_t context, int member,
                                       const struct process *process);

/* The member that `member` means by `rank` in a message or as a root, or -1 if out of range. */
int communicator_peer(const struct communicator *communicator, int member, int rank);

/* The rank of a member within its own group. */
static inline int communicator_rank(const struct communicator *communicator, int member)
{
    return member < communicator->first_size ? member : member - communicator->first_size;
}

static inline bool communicator_is_known_to_all(const struct communicator *communicator)
{
    return communicator->announced >= communicator->size;
}

void communicator_destroy(struct world *world, struct communicator *communicator);

#endif

/* ledger.h: the earlier accesses to one member's window memory, to compare new ones with.
 * Two conflict if they share a byte, one writes, they are not both atomic on the same type, and
 * the earlier one's end does not happen before the later one's start (12.7). Atomic ones on one
 * type conflict only if their arithmetic differs (12.2.1). */
#ifndef MPISIM_WORLD_RMA_LEDGER_H
#define MPISIM_WORLD_RMA_LEDGER_H

#include "core/common/intervals.h"
#include "core/world/causality.h"

/* What an atomic fetch has shown: the atomic updates of these bytes, up to that one, are done. */
struct glimpse {
    struct range range;
    uint64_t update;
};

/* One access, with all its ranges. It is a GRcBox. */
struct deed {
    const struct process *process;
    const struct site *site;
    bool writes;
    bool local;           /* by the owner, and not through the window */
    bool sets_flag;       /* a remote write that is small enough to poll for */
    uint32_t atomic_type; /* or 0 */
    uint32_t arithmetic;  /* the operation of an atomic one, or 0 if it only reads or replaces */
    uint64_t serial;      /* set by the ledger */
    struct moment began;  /* of one with arithmetic; whoever fetches its result learns of it */
    struct moment issued; /* of one that sets a flag; the flag itself does not tell of it */
    struct moment end;
    uint64_t update;        /* of an atomic flag: its number at the target, once it is applied */
    struct glimpse glimpse; /* its process's latest */
    struct deed *next;      /* in a list of those that have not ended */
};

/* All zeros is an empty one. */
struct ledger {
    GPtrArray *layers;
    GHashTable *marks;
    size_t range_count; /* in all marks */
    uint64_t deed_count;
    /* The unified memory model lets the owner poll, and then flags do not count. */
    bool owner_syncs; /* it may be a loop whose first round succeeded */
    bool owner_polls; /* it loads, and then calls MPI_Win_sync */
};

struct conflict {
    const struct deed *earlier; /* a reference for the caller to drop; NULL if there is none */
    struct range bytes;
};

/* Records a deed that begins now, and returns its first conflict. */
struct conflict ledger_add(const struct world *world, struct ledger *ledger, struct deed *deed,
                           const struct range *runs, size_t run_count);

/* Forgets every access. */
void ledger_clear(struct ledger *ledger);

/* Ends the deeds of a list, and drops the list's references. */
void deeds_end(struct deed **list, struct moment end);

#endif

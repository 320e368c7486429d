/* window.h: what a rank tells the simulator about a window.
 * Addresses are those of the window's owner, or positions in the heap if the window is shared. */
#ifndef MPISIM_WIRE_WINDOW_H
#define MPISIM_WIRE_WINDOW_H

#include "core/common/intervals.h"

/* Those marked * begin an operation. Runs are `range`, or if there are more, a struct range[] at
 * the start of the payload. */
enum step_kind {
    STEP_OPEN,     /* before the members meet; `range` is the caller's memory */
    STEP_CLOSE,    /* after they have met */
    STEP_ATTACH,   /* `range` */
    STEP_DETACH,   /* `range` */
    STEP_TOUCH,    /* the caller has loaded or stored some runs; in a shared window, of `target` */
    STEP_TRANSFER, /* * some runs; the payload goes on with the data */
    STEP_FLUSH,    /* the caller knows that its transfers to `target` are done */
    STEP_FENCE,    /* the same for all targets, before the members meet */
    STEP_LOCK,     /* * */
    STEP_UNLOCK,
    STEP_SYNC,  /* * the owner looks for updates */
    STEP_POST,  /* * done when all origins have completed; the payload is their ranks, as int32_t[]
                 */
    STEP_START, /* * done when all targets have posted; the payload is the same */
    STEP_COMPLETE,
    STEP_FETCHED,   /* the program may use what it has fetched from `target` without a request */
    STEP_ASK_EARLY, /* the reply counts 1 if MPI_Win_lock_all is to take every lock now */
    STEP_KINDS,
};

enum step_flag {
    STEP_WRITES = 1,
    STEP_FETCHES = 2,
    STEP_COMPARES = 4, /* the data is the new value, then the one to compare with */
    STEP_IN_FENCE = 8,
    STEP_EXCLUSIVE = 16,
    STEP_SHARED_MEMORY = 32,
    STEP_DYNAMIC = 64,
    STEP_POLLS = 128, /* the owner calls MPI_Win_sync right after the access */
    STEP_HAS_REQUEST = 256,
    STEP_LOCKS_ALL = 4096, /* a lock of an MPI_Win_lock_all that could have taken the others too */
    STEP_WATCHED = 16384,  /* the loads and stores of a shared window will be told */
    STEP_UNSEEN_ORDER = 32768, /* the caller uses atomics, or locks that processes share */
};

enum { EVERY_TARGET = -1, FLAG_BYTES = 8 };

struct window_step {
    uint64_t context;
    int32_t member;
    int32_t target;
    uint16_t kind;
    uint16_t flags;
    uint32_t assertion; /* MPI_MODE_ bits */
    uint32_t op, type;  /* ABI values for an atomic transfer; otherwise 0 */
    uint32_t run_count;
    uint32_t fence_site, lock_site; /* STEP_CLOSE: a lock epoch that lay between two fences */
    struct range range;
};

static inline uint64_t window_step_table_bytes(const struct window_step *step)
{
    return step->run_count > 1 ? step->run_count * sizeof(struct range) : 0;
}

/* Whether a transfer sets a flag, and only a later synchronisation makes its origin wait for it. */
static inline bool window_step_may_be_held(const struct window_step *step, uint64_t payload_bytes)
{
    return !(step->flags & (STEP_FETCHES | STEP_HAS_REQUEST | STEP_IN_FENCE)) &&
           payload_bytes <= FLAG_BYTES;
}

#endif

/* standard.h: all that a program can do, worked out from the text of MPI 5.0 alone.
 * It shares no code with the simulator, so that the two cannot be wrong in the same way. */
#ifndef MPISIM_STANDARD_H
#define MPISIM_STANDARD_H

#include "tests/unit/reference/toy.h"

#include <glib.h>

/* Freedoms of a library that a search can leave out, to tell which one a behaviour needs. */
enum freedom {
    FREEDOM_LATE_LOCK,     /* MPI_Win_lock, or an access, returns before the lock is held */
    FREEDOM_LATE_START,    /* MPI_Win_start or MPI_Win_complete does not wait for its targets */
    FREEDOM_LATE_ACCESS,   /* an access is held back for as long as its origin does not flush */
    FREEDOM_CANCEL_PROBED, /* a probe sees a message that is then cancelled */
    FREEDOM_SLOW_LOCAL,    /* a test says "not yet" to a request that needs no partner */
    FREEDOMS
};

struct behaviours {
    GHashTable *outcomes; /* a set of struct outcome, of the runs that end */
    bool hangs;           /* on some library */
    bool hangs_openly;    /* even on one that lets each call return as early as it may */
    bool loses_message;   /* a run ends, with a message that was not received */
    bool sends_early;     /* a ready send starts before its receive */
};

void behaviours_init(struct behaviours *behaviours);
void behaviours_clear(struct behaviours *behaviours);
void behaviours_add(struct behaviours *behaviours, const struct outcome *outcome);

/* `left_out` has a bit for each freedom. False if the program has too many states. */
bool standard_search(const struct toy *toy, unsigned left_out, struct behaviours *found);

#endif

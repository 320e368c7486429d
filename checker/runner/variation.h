/* variation.h: steers one run so that it takes one freedom of the standard the other way, at some
 * calls or at all. */
#ifndef MPISIM_VARIATION_H
#define MPISIM_VARIATION_H

#include "checker/runner/runner.h"

/* Those that say most about the fault come first. */
enum freedom {
    FREEDOM_FILL_EARLY,
    FREEDOM_FILL_LATE,
    FREEDOM_READ_LATE,
    FREEDOM_ARRIVE_AT_ONCE,
    FREEDOM_COLLECTIVE_WAITS,
    FREEDOM_SEND_WAITS,
    FREEDOM_COLLECTIVE_RETURNS,
    FREEDOM_SEND_IS_BUFFERED,
    FREEDOMS,
    FREEDOM_NONE = FREEDOMS,
};

/* Whether it changes only the contents of pending buffers, and no call's time. */
static inline bool freedom_is_of_buffers(enum freedom freedom)
{
    return freedom <= FREEDOM_READ_LATE;
}

struct varied_call {
    const struct site *site;
    GArray *locations;   /* one for each rank that made it */
    GHashTable *callers; /* the same, as a set */
};

typedef struct variation {
    enum freedom freedom;
    GHashTable *sites;      /* where it is varied, or NULL for everywhere; not owned */
    GPtrArray *calls;       /* struct varied_call, in the order of the run, if it is everywhere */
    bool is_open[FREEDOMS]; /* the run had an operation that it could change */
    bool has_outlasted;     /* it was stopped, far beyond the length of the first run */

    GHashTable *by_site;
    uint64_t operations_left;
    struct chooser chooser;
    struct data_timing timing;
} Variation;

struct variation *variation_new(enum freedom freedom, GHashTable *sites);
void variation_free(struct variation *variation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variation, variation_free)

/* `operations` are those of the first run. */
void variation_attach(struct variation *variation, struct run_options *options,
                      uint64_t operations);

#endif

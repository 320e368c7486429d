/* novelty.h: tells when a run does what none has done before.
 * A feature is a pair of call stacks: of a send and its receive, or of two operations that one
 * thread starts in a row. */
#ifndef MPISIM_NOVELTY_H
#define MPISIM_NOVELTY_H

#include "checker/order/event_log.h"
#include "checker/schedule/schedule.h"

struct feature {
    uint64_t digest;
    uint64_t moment; /* of its run: see novelty_prefix */
};

/* Add its observer to one run. */
struct novelty {
    struct observer observer;
    GHashTable *known;  /* of digests; it adds the new ones */
    GArray *features;   /* the new ones, in order */
    GHashTable *latest; /* each thread's site */
    uint64_t moment;
};

void novelty_init(struct novelty *novelty, GHashTable *known);
void novelty_clear(struct novelty *novelty);

/* The same for a void run, whose features are then unknown again. */
void novelty_take_back(struct novelty *novelty);

/* Adds the features of a finished run to a set of digests. */
void novelty_learn(GHashTable *known, const struct event_log *event_log);

/* Of all the answers of a run, those up to a moment. */
GArray *novelty_prefix(const GArray *answers, uint64_t moment);

/* Equal in every process, and wherever the program was built. */
uint64_t site_digest(const struct site *site);

#endif

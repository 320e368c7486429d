/* search.h: finds the deadlock that a run was spared only because its sends were buffered, or
 * because its collectives did not synchronise.
 * A shadow of the run follows it with nothing buffered and every collective synchronising, and
 * makes only the matches that the run made. Where it is stuck although some other match is open
 * to it, it buffers just what the run's own match needs. Stuck with no match open is a deadlock. */
#ifndef MPISIM_BUFFERING_SEARCH_H
#define MPISIM_BUFFERING_SEARCH_H

#include "checker/schedule/logger.h"

/* A deadlock that the search has found. */
struct suspect {
    bool proved; /* if not, only a run that follows `answers` can tell whether it is one */
    struct finding finding;
    GArray *answers; /* of a schedule that makes it happen */
    GArray *locations;
    GPtrArray *arguments;
};

struct search;

/* `logger` observes the same run, and outlives the search. If `guesses_loops`, a poll that the run
 * answered at once is suspected of being in a loop that would never end. */
struct search *search_new(const struct logger *logger, bool guesses_loops);
void search_free(struct search *search);

/* Add it to the setup of one run. */
struct observer *search_observer(struct search *search);

/* After the run: a few struct suspect, of which only the last can be proved. */
const GPtrArray *search_suspects(const struct search *search);

#endif

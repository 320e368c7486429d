/* search.h: finds the deadlock that a run was spared only because its sends were buffered, or
 * because its collectives did not synchronise.
 * An unbuffered replay follows the run. Where it is stuck although some other match is open to it,
 * it buffers just what the run's own match needs. Stuck in a cycle with no match open is a
 * deadlock. Where it buffers for any other reason, it leaves a candidate for confirm.h. */
#ifndef MPISIM_DEADLOCK_SEARCH_H
#define MPISIM_DEADLOCK_SEARCH_H

#include "checker/deadlock/candidate.h"
#include "checker/schedule/logger.h"

struct search;

/* `logger` observes the same run, and outlives the search. If `guesses_loops`, a poll that the run
 * answered at once is suspected of being in a loop that would never end. */
struct search *search_new(const struct logger *logger, bool guesses_loops);
void search_free(struct search *search);

/* Add it to the setup of one run. */
struct observer *search_observer(struct search *search);

/* After the run: a few struct candidate, of which only the last can be proved. */
GPtrArray *search_candidates(const struct search *search);

#endif

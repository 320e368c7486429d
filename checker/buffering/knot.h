/* knot.h: who waits for whom in a shadow that is stuck, and the deadlock that this amounts to.
 * A wait is "firm" if nothing but the one thread that it points at can end it, whatever the
 * others do. A cycle of firm waits is a deadlock even while other threads can still move. */
#ifndef MPISIM_KNOT_H
#define MPISIM_KNOT_H

#include "checker/buffering/search.h"
#include "checker/buffering/shadow.h"

bool knot_holds_firmly(const struct shadow *shadow, const struct shadow_thread *thread);

/* Marks the threads on cycles, and those that wait for them. False if there is no cycle. */
bool knot_mark(struct shadow *shadow, bool firm_only);

/* The deadlock that is marked. `log` holds the choices of the run. */
struct suspect *knot_describe(const struct shadow *shadow, const GArray *log, bool firm_only);

void suspect_free(struct suspect *suspect);

#endif

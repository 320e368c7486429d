/* levels.h: which part of a run its first points bring about, and where it can be cut.
 * The *cut* at a position holds all that needs no point from that position on. It is *closed* if
 * each way to go on from it comes after all the points before it: then nothing that happens beyond
 * the cut, in any run, can be an alternative at one of those. */
#ifndef MPISIM_LEVELS_H
#define MPISIM_LEVELS_H

#include "checker/alternatives/alternatives.h"

enum { LEVEL_NEVER = INT_MAX };

struct levels {
    int *buffered;   /* by vertex: the first cut that holds it */
    int *unbuffered; /* the same, if no send is buffered and every collective synchronises */
    bool *is_closed; /* by position; only at points that could have gone otherwise */
};

/* Unless `fears_cancels`, the match of a receive that names its source is no point.
 * False if the run is too long to work it out. */
bool levels_init(struct levels *levels, struct history *history, const GArray *alternatives,
                 bool fears_cancels);
void levels_clear(struct levels *levels);

static inline int level_of(const int *levels, vertex at)
{
    return at == NEVER ? LEVEL_NEVER : at == ALWAYS ? 0 : levels[at];
}

#endif

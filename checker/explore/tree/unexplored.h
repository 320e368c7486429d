/* unexplored.h: freedoms of a library that no run makes use of. Where one of them would let the
 * program do more, the exploration has a gap. */
#ifndef MPISIM_UNEXPLORED_H
#define MPISIM_UNEXPLORED_H

#include "checker/explore/tree/plan.h"
#include "core/world/interface/finding.h"

/* For a run that followed the plan, with its history and the alternatives found in that. */
void unexplored_report(const struct plan *plan, struct history *history, const GArray *alternatives,
                       struct finding_sink *sink);

#endif

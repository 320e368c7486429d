/* planner.h: turns a simulated run into the plans that make a real one go the same way, and
 * afterwards reads from them how far it did. */
#ifndef MPISIM_RECORD_PLANNER_H
#define MPISIM_RECORD_PLANNER_H

#include "core/world/interface/observer.h"

struct planner;

struct planner *planner_new(void);
void planner_free(struct planner *planner);

/* For one run. */
struct observer *planner_observer(struct planner *planner);

/* One plan for each rank. `yields` as in struct plan_header. */
bool planner_write(struct planner *planner, const char *folder, bool yields, GError **error);

struct plan_outcome {
    uint64_t planned, forced, awaited;
    bool all_wait;
    int64_t moved_at; /* the latest of any rank */
};

/* Also appends to `text` a line for each place whose choices were not forced, with the reason. */
bool planner_review(const struct planner *planner, const char *folder, struct plan_outcome *outcome,
                    GString *text, GError **error);

#endif

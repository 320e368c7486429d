/* pace.h: keeps virtual time from outrunning the processes that ranks have started.
 * While one is at work, virtual time passes in stages, and each is first waited out in real time.
 * A child's end then shows at the start of a stage, and so at the same point in nearly every run.
 */
#ifndef MPISIM_PACE_H
#define MPISIM_PACE_H

#include "core/runtime/watchdog/activity.h"
#include "core/world/interface/state.h"

/* It starts as all zeros. */
struct pace {
    GHashTable *parents; /* real ids of the ranks that may have children; NULL if none has */
    vtime since;         /* when the latest child was started */
    vtime until;         /* the real time for this much has been given */
};

struct live_run;

void pace_note_child(struct live_run *run, const struct process *parent);

/* Returns once a rank may go on at that time. */
void pace_await(struct live_run *run, vtime time);

/* Of them all. One that waits for a pipe, a signal or another child counts as stuck. */
struct activity pace_activity_of_children(const struct pace *pace);

void pace_clear(struct pace *pace);

#endif

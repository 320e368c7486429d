/* snapshots.h: spares later runs what the ranks do before the first choice that branches.
 * Up to there, each rank's entries and output are recorded, and then the rank leaves a snapshot:
 * see core/rank/startup/snapshot.h. A later run plays the record, and forks the rank from the
 * snapshot. If a reply differs from the recorded one, that run is void. */
#ifndef MPISIM_SNAPSHOTS_H
#define MPISIM_SNAPSHOTS_H

#include "core/runtime/launch/launcher.h"

struct snapshots;
struct live_run;

/* It must go before the launchers of its runs do. */
struct snapshots *snapshots_new(void);
void snapshots_free(struct snapshots *snapshots);

/* Sets run->snapshot_set, if the run is one that can use or take snapshots. */
void snapshots_begin_run(struct live_run *run);

/* The rest do nothing without that. */

/* Whether the process needs a start of its own, and not a reused process. */
bool snapshots_concern(const struct live_run *run, const struct process *process);

/* In place of launcher_start. */
bool snapshots_launch(struct live_run *run, const struct process *process,
                      struct process_launch *launch, GError **error);

/* The next entry of the process, while those come from its record. */
bool snapshots_play(struct live_run *run, const struct process *process, struct entry *entry);

/* What a real rank does, before it is committed. */
void snapshots_watch(struct live_run *run, const struct process *process,
                     const struct entry *entry);

/* In place of lanes_reply, once the output of the turn before has been passed on. */
bool snapshots_reply(struct live_run *run, const struct thread *thread, const struct reply *reply);

/* False if the run is void. The next one then starts from the beginning. */
bool snapshots_end_run(struct live_run *run);

#endif

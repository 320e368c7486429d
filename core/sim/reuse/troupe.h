/* troupe.h: stands in for ranks whose replies are the same as in an earlier run.
 * A confined rank is a function of its replies, so what it logged then is what it would log now.
 * Who runs for real is settled before a run. A stand-in that gets a reply which it does not know
 * spoils the run, which is then made again with that rank real. */
#ifndef MPISIM_TROUPE_H
#define MPISIM_TROUPE_H

#include "core/sim/simulation.h"

struct troupe;

struct troupe *troupe_new(int ranks);
void troupe_free(struct troupe *troupe);

/* Once a rank has had an effect outside its log, none can be stood in for, since another might
 * see it. Without confinement that is not known. */
bool troupe_is_disbanded(const struct troupe *troupe);
bool troupe_saw_effects(const struct troupe *troupe);

/* Returns the sink for the run's output, which passes it on to `output`. */
struct output_sink *troupe_begin_run(struct troupe *troupe, struct world *world,
                                     struct output_sink *output);

/* `troupe` may be NULL. */
bool troupe_stands_in(const struct troupe *troupe, int process);

/* Commits a stand-in's entries up to the one that blocks it, or to its end. */
void troupe_play_turn(struct troupe *troupe, struct process *process);

/* Every reply passes here. False for a stand-in's, which goes no further. */
bool troupe_hear(struct troupe *troupe, const struct thread *thread, const struct reply *reply);

/* What a real rank does, before it is committed. */
void troupe_watch(struct troupe *troupe, const struct process *process, const struct entry *entry);
void troupe_watch_exit(struct troupe *troupe, const struct process *process, int status);

/* What its lane says of a real rank of the first job, once it is gone. */
void troupe_note_habits(struct troupe *troupe, int process, uint32_t habits);

/* Ends the run, to be made again. */
void troupe_spoil(struct troupe *troupe);

/* Learns from the real ranks. False if the run is spoiled. */
bool troupe_end_run(struct troupe *troupe);

#endif

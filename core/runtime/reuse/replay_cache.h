/* replay_cache.h: stands in for ranks whose replies are the same as in an earlier run.
 * A confined rank is a function of its replies, so what it logged then is what it would log now.
 * Who runs for real is settled before a run. A stand-in that gets a reply which it does not know
 * misses the run, which is then made again with that rank real. */
#ifndef MPISIM_REPLAY_CACHE_H
#define MPISIM_REPLAY_CACHE_H

#include "core/runtime/runtime.h"

struct replay_cache;

struct replay_cache *replay_cache_new(int ranks);
void replay_cache_free(struct replay_cache *replay_cache);

/* Once a rank has had an effect outside its log, none can be stood in for, since another might
 * see it. Without confinement that is not known. */
bool replay_cache_is_disabled(const struct replay_cache *replay_cache);
bool replay_cache_saw_effects(const struct replay_cache *replay_cache);

/* Returns the sink for the run's output, which passes it on to `output`. */
struct output_sink *replay_cache_begin_run(struct replay_cache *replay_cache, struct world *world,
                                           struct output_sink *output);

/* `replay_cache` may be NULL. */
bool replay_cache_stands_in(const struct replay_cache *replay_cache, int process);

/* Commits a stand-in's entries up to the one that blocks it, or to its end. */
void replay_cache_play_turn(struct replay_cache *replay_cache, struct process *process);

/* Every reply passes here. False for a stand-in's, which goes no further. */
bool replay_cache_hear(struct replay_cache *replay_cache, const struct thread *thread,
                       const struct reply *reply);

/* What a real rank does, before it is committed. */
void replay_cache_watch(struct replay_cache *replay_cache, const struct process *process,
                        const struct entry *entry);
void replay_cache_watch_exit(struct replay_cache *replay_cache, const struct process *process,
                             int status);

/* What its lane says of a real rank of the first job, once it is gone. */
void replay_cache_note_impurities(struct replay_cache *replay_cache, int process,
                                  uint32_t impurities);

/* Ends the run, to be made again. */
void replay_cache_miss(struct replay_cache *replay_cache);

/* Learns from the real ranks. False if the run is void. */
bool replay_cache_end_run(struct replay_cache *replay_cache);

#endif

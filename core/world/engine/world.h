/* world.h: the state machine that holds MPI's global semantics. It is deterministic, does no I/O,
 * and knows neither SimGrid nor Lua. Its state is in interface/state.h.
 *
 * Processes take turns in order of virtual time. A turn commits a process's log entries up to
 * the one that blocks it. Nothing in an entry is trusted. */
#ifndef MPISIM_WORLD_H
#define MPISIM_WORLD_H

#include "core/world/interface/chooser.h"

/* For the driver. */

struct world *world_new(const struct world_setup *setup);
void world_free(struct world *world);

/* Adds a job, whose processes have their first turn now. */
struct job *world_add_job(struct world *world, int size);

/* Does that thing. If it is a turn, returns the process: commit its entries while
 * process->running is above 0. */
struct process *world_advance(struct world *world);

void world_commit(struct world *world, struct process *process, struct entry *entry);

/* The real process is gone, with this status from waitpid, and all its entries are committed. */
void world_process_exited(struct world *world, struct process *process, int status);

/* The process's part of the channel holds nonsense: it has written over it. */
void world_process_damaged(struct world *world, struct process *process);

/* Ends the turn of a process whose threads wait for something outside MPI. Entries that they
 * write later may be committed at any point. */
void world_leave_away(struct world *world, struct process *process);

/* Nothing is left to happen: asks the choosers once more, or else ends the run. */
void world_stalled(struct world *world);

/* Makes the checks that need the whole run, and tells the observers. Call it once, at the end. */
void world_conclude(struct world *world);

/* For the parts of the state machine, and for directors. */

/* Adds an observer to a run that has begun. It also hears of operations that started earlier. */
void world_add_observer(struct world *world, struct observer *observer);

/* Sets a timer that fires, after the turns that begin earlier, and before those at `at`. */
void world_schedule(struct world *world, struct timer *timer, vtime at);

/* Unsets a timer, also one that was postponed. */
void world_unschedule(struct world *world, struct timer *timer);

/* The route between two processes. If there is none, the run fails and the route is free. */
struct route world_route(struct world *world, const struct process *from, const struct process *to);

/* payload_new for the simulator. If the heap is full, the run fails and this returns NULL. */
void *world_payload(struct world *world, struct payload *payload, uint64_t bytes);

/* The texts of a payload, each of which ends in a NUL. */
GStrv world_read_words(const struct world *world, const struct payload *payload);

/* Whether anyone wants to hear of such choices. If not, skip the work of listing the options. */
static inline bool world_wants(const struct world *world, enum choice_kind kind)
{
    return (world->chosen_kinds | world->watched_kinds) >> kind & 1;
}

/* Asks the choosers, tells the observers, and returns the answer. */
int world_choose(struct world *world, struct choice *choice);

/* The same, with the options in world->options. Add to them while world_lists_options is true. */
bool world_lists_options(const struct world *world, enum choice_kind kind);
int world_choose_listed(struct world *world, struct choice *choice, bool may_find_nothing);

/* The same for a choice between 0 and 1 about an operation. */
bool world_decide(struct world *world, enum choice_kind kind, const struct operation *operation,
                  bool by_default);

/* After CHOICE_LATER: fires the timer, with world->last_call set, when nothing else can move, or
 * when the others have long been busy, since they may be waiting for it in a loop. */
void world_postpone(struct world *world, struct timer *timer);

/* Has the first of those fire at the next step, if a chooser has given it an order, or if steps
 * take real time, as they do beside a stray. */
void world_lose_patience(struct world *world, bool steps_are_slow);

/* Calls the callback of each that has it, in a list that ends with NULL. */
#define CALL_EACH(list, callback, ...)                                                             \
    for (typeof(&*(list)) each = (list); *each; each++)                                            \
        if ((*each)->callback)                                                                     \
    (*each)->callback(*each __VA_OPT__(, ) __VA_ARGS__)
#define WORLD_NOTIFY(world, ...) CALL_EACH((world)->setup.observers, __VA_ARGS__)
#define WORLD_TELL_CHOOSERS(world, ...) CALL_EACH((world)->setup.choosers, __VA_ARGS__)

#endif

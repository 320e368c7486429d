/* race.h: the places at which it matters which thread comes first.
 * There a thread asks the simulator for its turn, which is a choice. It does so only the first few
 * times at each place, which bounds both the cost and the search; past that, `explore` has a gap.
 * A sample or a schedule can grant further turns.
 * All of this needs link_lock, and the scheduler to be on. */
#ifndef MPISIM_THREAD_RACE_H
#define MPISIM_THREAD_RACE_H

#include "core/wire/entry.h"

enum race_kind { RACE_LOCK, RACE_ATOMIC, RACE_WORK, RACE_WAKING, RACE_MESSAGE };

/* The thread is about to try for the object, outside MPI. Other threads may run first.
 * Returns the site if it has asked for its turn, and otherwise 0. */
site_id race_for(const void *object, enum race_kind kind, const void *caller);

/* It is about to log this send or receive. */
void race_to_post(const struct entry *entry);

/* Counts the thread's visits to a place in the program, and says if this is one of the first. */
bool race_is_fresh(const void *caller, unsigned limit);

/* There is a race at this place for which no turns are asked at all. */
void race_leave_untried(const void *caller);

/* The thread is taken to come after another's MPI calls, though it might not. */
void race_note_assumed(void);

/* It uses a volatile variable, for which no turns are asked. */
void race_note_volatile(const void *object, bool stores, const void *caller);

/* A further thread is to run this function. Unless that is watched, it may race unseen. */
void race_note_code(const void *function);

/* It is about to make an MPI call of its own. */
void race_tell_gaps(void);

#endif

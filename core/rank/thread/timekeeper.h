/* timekeeper.h: the thread that rings timers of the kind SIGEV_THREAD.
 * Their functions run beside the rank's other threads, even while all of those wait in MPI. */
#ifndef MPISIM_THREAD_TIMEKEEPER_H
#define MPISIM_THREAD_TIMEKEEPER_H

#include <stdbool.h>

/* Starts it, if it is not running yet. False if threads are left to the system. */
bool timekeeper_start(void);

/* One of its timers has been set. */
void timekeeper_note_timer(void);

#endif

/* timers.h: the program's alarms and timers, which ring in virtual time: when an MPI call returns,
 * at a reading of a clock, or in a sleep.
 * A program may also wait for one in a loop or a system call, where no virtual time passes. So
 * while it runs by itself, the system's own timer stands behind each, and is set a little later. */
#ifndef MPISIM_RANK_TIMERS_H
#define MPISIM_RANK_TIMERS_H

#include "core/common/base.h"

#include <signal.h>
#include <time.h>

/* While this is false, the functions of the next paragraph have nothing to do. */
extern bool timers_are_armed;

/* Round whatever waits for the simulator. The second rings those that are due. */
void timers_hold(void);
void timers_release(void);
/* The same, when an MPI call returns. */
void timers_end_call(void);
/* Both at once. */
void timers_check(void);

bool timers_were_made(void);

/* When the next one is due if the rank sleeps, or VTIME_NEVER. Those of processor time then stand
 * still, so they must hear of each sleep. */
vtime timers_next_in_sleep(void);
void timers_note_sleep(vtime duration);

/* Those of timekeeper.h count for nothing above. */
vtime timers_next_of_timekeeper(void);
void timers_ring_for_timekeeper(void);

enum timer_kind { TIMER_UNUSED, TIMER_INTERVAL, TIMER_POSIX, TIMER_DESCRIPTOR };

struct timer {
    enum timer_kind kind;
    intptr_t handle; /* ITIMER_REAL or the like, the system's timer_t, or an eventfd */
    clockid_t clock;
    struct sigevent event;
    bool has_timekeeper;
    vtime due, interval; /* `due` is VTIME_NEVER while it is not armed */
    int overruns;
    vtime real_due; /* of the system's timer; 0 while that is not set */
};

/* NULL if there is none. */
struct timer *timer_find(enum timer_kind kind, intptr_t handle);

/* One that is not armed; NULL if there are too many. */
struct timer *timer_add(enum timer_kind kind, intptr_t handle, clockid_t clock);
void timer_remove(struct timer *timer);

struct itimerspec timer_read(const struct timer *timer);

/* As timer_settime, for a setting that is valid. */
void timer_set(struct timer *timer, bool is_absolute, struct itimerspec setting);

#endif

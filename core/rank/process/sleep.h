/* sleep.h: sleeps, and waits with a time limit, in virtual time. */
#ifndef MPISIM_SLEEP_H
#define MPISIM_SLEEP_H

#include "core/common/base.h"

#include <signal.h>
#include <time.h>

/* Lets all that comes earlier in virtual time happen first, if the thread is free to wait. */
void sleep_give_way(void);

/* A system call that waits for something. */
struct attempt {
    /* Makes the call, with that limit in real time and that mask of signals. 0 is "not yet". */
    int (*make)(struct attempt *attempt, const struct timespec *limit, const sigset_t *mask);
    const sigset_t *mask; /* the program's for this call, or NULL */
    bool is_external;     /* what it waits for may come from outside the run, in real time */
};

/* Whether a wait of so long (or VTIME_NEVER) is for sleep_attempting, and not for the system. */
bool sleep_takes_over(vtime limit);

/* Makes attempts, and sleeps between them. Returns the first result that is not 0, or -1 and EINTR
 * if a signal was handled, or 0 after `limit`. */
int sleep_attempting(struct attempt *attempt, vtime limit);

/* Whether the program has this thread take the signal, now or at its next attempt. */
bool sleep_lets_in(int signal);

#endif

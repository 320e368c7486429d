/* crash.h: tells the simulator where this process is when a signal or an early exit ends it. */
#ifndef MPISIM_CRASH_H
#define MPISIM_CRASH_H

/* Takes the fatal signals that nobody handles, so a sanitizer keeps its own. */
void crash_setup(void);

/* Takes them back from the Fortran runtime, whose backtrace would differ from run to run. */
void crash_reclaim_signals(void);

#endif

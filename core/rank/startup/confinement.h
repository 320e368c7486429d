/* confinement.h: makes sure that a process can affect nothing but its log and its output.
 * The simulator may then stand in for it in later runs. One that tries to write a file, share
 * memory, start a thread or run a program is killed by SIGSYS before the call has any effect. */
#ifndef MPISIM_CONFINEMENT_H
#define MPISIM_CONFINEMENT_H

#include <signal.h>
#include <stdbool.h>

/* It holds for the children of fork too. The system may refuse it. */
void confinement_enter(void);

bool confinement_holds(void);

/* From now on, a call that changes anything but the process's memory, signal mask or output, or
 * lowers the end of its heap, kills it too. An exit with status 0 raises SIGSYS, whose handler
 * stays as it is. */
bool confinement_tighten(void);

/* These handlers can still be set, since every main program of gfortran's does. */
#define CONFINEMENT_FREE_SIGNALS(X)                                                                \
    X(SIGQUIT) X(SIGILL) X(SIGABRT) X(SIGFPE) X(SIGSEGV) X(SIGBUS) X(SIGTRAP) X(SIGXCPU) X(SIGXFSZ)

/* Makes one of the few calls that are allowed to the library, and not to the program. */
long confinement_call(long call, long first, long second, long third, long fourth);

#endif

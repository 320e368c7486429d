/* relaunch.h: a test that is started without mpiexec, as a job of one rank. */
#ifndef MPISIM_RELAUNCH_H
#define MPISIM_RELAUNCH_H

/* If MPISIM_OPTIONS is set, starts this program again from its beginning, under mpiexec. It is not
 * the default, since whatever the program did before its first MPI call then happens twice. */
void relaunch_if_asked(void);

#endif

/* confinement.h: makes sure that a process can affect nothing but its log and its output.
 * The simulator may then stand in for it in later runs. One that tries to write a file, share
 * memory, start a thread or run a program is killed by SIGSYS before the call has any effect. */
#ifndef MPISIM_CONFINEMENT_H
#define MPISIM_CONFINEMENT_H

#include <stdbool.h>

/* It holds for the children of fork too. The system may refuse it. */
void confinement_enter(void);

bool confinement_holds(void);

#endif

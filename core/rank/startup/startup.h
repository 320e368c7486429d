/* startup.h: what the library does when it is loaded, and at a process's first call. */
#ifndef MPISIM_STARTUP_H
#define MPISIM_STARTUP_H

#include "core/common/base.h"

/* An interpreter may define this, to do once what all its ranks would. If they are forked, it is
 * called before that, and so before any constructor of the program. It may not call MPI. */
EXPORT void mpisim_before_fork(char **argv) __attribute__((weak));

/* Whether the program was started without mpisim. */
bool startup_is_alone(void);

/* Connects to the simulator and predefines MPI's objects, unless that is done. */
void startup_finish(void);

#endif

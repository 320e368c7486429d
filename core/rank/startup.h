/* startup.h: what the library does when it is loaded, and at a process's first call. */
#ifndef MPISIM_STARTUP_H
#define MPISIM_STARTUP_H

/* Connects to the simulator and predefines MPI's objects, unless that is done. */
void startup_finish(void);

#endif

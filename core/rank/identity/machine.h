/* machine.h: keeps the speed and the load of the machine from showing in a run. */
#ifndef MPISIM_MACHINE_H
#define MPISIM_MACHINE_H

#include "core/common/base.h"

/* Has FFTW, if it is loaded, estimate its plans. It would time them by the cycle counter. */
void machine_stop_tuning(void);

/* A descriptor for a steady form of that file of the system's, or -1 if it has none. */
int machine_open(const char *path);

#endif

/* fingerprint.h: a hash of all that decides what the program does next, which lets the simulator
 * prove that a polling loop is endless. */
#ifndef MPISIM_FINGERPRINT_H
#define MPISIM_FINGERPRINT_H

#include "core/common/base.h"

/* 0 unless the process has one thread, shares no memory, and is small enough to read through. */
uint64_t fingerprint_take(void);

#endif

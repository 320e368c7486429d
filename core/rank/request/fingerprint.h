/* fingerprint.h: a hash of all that decides what the program does next, which lets the simulator
 * prove that a polling loop is endless. */
#ifndef MPISIM_FINGERPRINT_H
#define MPISIM_FINGERPRINT_H

#include "core/wire/entry.h"

/* A cheap part of it: the current call's entry, and the caller's registers and nearest stack. */
uint64_t fingerprint_of_call(const struct entry *entry);

/* The whole. 0 if the process has a second thread, a child or a timer, if it shares memory other
 * than by a window, or if it is too large to read through. */
uint64_t fingerprint_of_process(void);

#endif

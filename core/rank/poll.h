/* poll.h: shortcuts for a program that tests or probes again and again in vain.
 * A poll may always say "no" a few more times (2.9). Once the simulator has refused many with
 * nothing else happening, it lets the rank refuse the next ones by itself. */
#ifndef MPISIM_POLL_H
#define MPISIM_POLL_H

#include "core/wire/entry.h"

/* Whether this poll repeats one that was refused, and may be refused unasked. If not, the caller
 * must log it. `state` is the entry's field of that name. */
bool poll_is_futile(const struct entry *entry, uint64_t *state);

/* For interpreters: whether the next poll's memory is compared with that of the one before. */
EXPORT bool mpisim_poll_is_compared(void);

/* The next `count` polls that this thread makes through the current MPI function are futile. */
void poll_owe_refusals(unsigned count);

#endif

/* poll.h: the rank's part in polling loops, which core/world/stalls/polling.h defines.
 * A poll may always say "no" a few more times (2.9). Once the simulator has refused many with
 * nothing else happening, it lets the rank refuse the next ones by itself. */
#ifndef MPISIM_POLL_H
#define MPISIM_POLL_H

#include "core/wire/entry.h"

/* Whether this poll repeats one that was refused, and may be refused unasked. If not, the caller
 * must log it. */
bool poll_is_futile(const struct entry *entry);

/* Before the entry is asked: whether the process is in the very state that it has marked. */
bool poll_repeats(const struct entry *entry, enum poll_comparison comparison);

/* For interpreters: whether the next poll's memory is compared with that of the one before. */
EXPORT bool mpisim_poll_is_compared(void);

/* The next `count` polls that this thread makes through the current MPI function are futile. */
void poll_owe_refusals(unsigned count);

#endif

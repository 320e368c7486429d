/* probes.h: a message that one thread has probed, and another can receive first (MPI 5.0, 3.8.2).
 * Both need link_lock, and the scheduler to be on. */
#ifndef MPISIM_THREAD_PROBES_H
#define MPISIM_THREAD_PROBES_H

#include "core/wire/entry.h"

/* The probe, which takes nothing, has found this message. */
void probes_note_found(const struct entry *probe, const struct completion *message);

/* The calling thread is about to post this receive or probe. */
void probes_check_receive(const struct entry *receive);

#endif

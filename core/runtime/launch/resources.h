/* resources.h: the system's limits, checked before any rank is launched. */
#ifndef MPISIM_RESOURCES_H
#define MPISIM_RESOURCES_H

#include "core/common/base.h"

#include <glib.h>

/* Raises what may be raised. A refusal names the setting that is too low. Returns how many
 * descriptors are left for the ranks' output, or 0. */
int resources_claim(int ranks, bool forkable, GError **error);

/* For a new process: puts the limits back as the user had them. Safe between fork and exec. */
void resources_restore(void);

/* How large the channel may be, so that filling it does not exhaust the machine. */
int64_t resources_channel_bytes(void);

/* How many this process may run on. */
int resources_processors(void);

#endif

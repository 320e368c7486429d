/* placement.h: which host each process runs on. The slots are filled in order, and then again
 * from the first, by ranks and spawned processes alike. */
#ifndef MPISIM_PLACEMENT_H
#define MPISIM_PLACEMENT_H

#include "core/common/base.h"

#include <glib.h>

struct placement {
    GArray *slots; /* the host (int) of each, from a hostfile; NULL for all the hosts in order */
    int ranks_per_host;
};

/* Reads lines such as "host", "host:4" and "host slots=4". The engine must have started.
 * A line that gives no count has `ranks_per_host` slots. */
bool placement_read_hostfile(struct placement *placement, const char *path, GError **error);

int placement_host(const struct placement *placement, int process);

void placement_clear(struct placement *placement);

#endif

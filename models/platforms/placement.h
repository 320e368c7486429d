/* placement.h: which host each process runs on. The slots are filled in order, and then again
 * from the first, by ranks and spawned processes alike. */
#ifndef MPISIM_PLACEMENT_H
#define MPISIM_PLACEMENT_H

#include "core/common/base.h"

#include <glib.h>

struct placement {
    int ranks_per_host;
    bool takes_real_names; /* if the platform knows no name, they stand for its first hosts */
    int host_count;
    struct hostfile *hostfile; /* NULL for all the hosts in order */
};

/* Reads lines such as "host", "host:4" and "host slots=4". A line that gives no count has
 * `ranks_per_host` slots. `path` must outlive the placement. */
bool placement_read_hostfile(struct placement *placement, const char *path, GError **error);

/* The same for such lines with commas between them. */
bool placement_read_hosts(struct placement *placement, const char *list, GError **error);

/* 0 without a hostfile. */
int placement_slot_count(const struct placement *placement);

/* The largest number in any of the hostfile's names, or of a host that one may stand for. */
int placement_highest_number(const struct placement *placement);

/* Looks the hostfile's names up in the engine. Call it before placement_host. */
bool placement_find_hosts(struct placement *placement, GError **error);

int placement_host(const struct placement *placement, int process);

void placement_clear(struct placement *placement);

#endif

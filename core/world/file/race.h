/* race.h: conflicts between the accesses to one file (MPI 5.0, 14.6.1).
 * They are decided by happens-before, so timing does not hide them. */
#ifndef MPISIM_WORLD_FILE_RACE_H
#define MPISIM_WORLD_FILE_RACE_H

#include "core/world/access/access_table.h"

struct file_access {
    struct data_access base; /* in atomic mode, its atomic group stands for its opening */
    uint64_t opening;        /* the serial of its collective open, from 1 */
    uint64_t digest;
};

/* Zero it, and set `path`. */
struct file_state {
    char *path;
    int openings; /* that are not closed */
    struct access_table accesses;
};

/* Records an access, and reports its conflict. `synced` is what its process knew when it last
 * synchronised its handle. */
void file_race_check(struct world *world, struct file_state *file, struct file_access *access,
                     const struct clock *synced, const struct range *runs, size_t run_count);

#endif

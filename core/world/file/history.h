/* history.h: the latest accesses to each byte of one file, and the conflicts of a new one with them
 * (MPI 5.0, 14.6.1). Conflicts are decided by happens-before, so timing does not hide them. */
#ifndef MPISIM_HISTORY_H
#define MPISIM_HISTORY_H

#include "core/common/intervals.h"
#include "core/wire/file.h"
#include "core/world/causality.h"

/* Counted with g_rc_box. The time between two synchronisations of one rank's handle. */
struct sync_period {
    struct moment ended;
};

/* Counted with g_rc_box. */
struct file_access {
    const struct process *process;
    const struct site *site;
    uint64_t opening; /* the context of its collective open */
    bool writes, atomic;
    uint64_t digest;
    struct moment completed;
    struct sync_period *period; /* held */
};

void file_access_release(void *access);

/* Zero it, and set `path`. */
struct history {
    char *path;
    int openings; /* that are not closed */
    struct intervals written, read;
    struct intervals striped; /* accesses that are kept whole, and share no byte with any other */
    GHashTable *readings;     /* the records in `read`, by process and range */
};

/* Reports the first conflict of an access, and records it. `synced` is what its process knew when
 * it last synchronised its handle. */
void history_add(struct world *world, struct history *history, struct file_access *access,
                 const struct clock *synced, const struct range *runs, size_t run_count);

void history_forget(struct history *history);

#endif

/* access_table.h: the earlier accesses to a window's memory or to a file, to compare new ones with.
 * It forgets a byte of an access only when a later access stands for it: a plain write, or one of
 * the same kind, process and slot. Whatever races with the earlier races with that one too. */
#ifndef MPISIM_WORLD_ACCESS_TABLE_H
#define MPISIM_WORLD_ACCESS_TABLE_H

#include "core/common/intervals.h"
#include "core/world/access/access.h"

/* Local accesses of many runs, and those after them. Only a remote access can race with them, so
 * they stay out of the layers until one meets them. Most are forgotten before that, at a fence. */
struct deferred_accesses {
    GQueue in_order;
    struct intervals index;
    size_t bytes, fresh_bytes; /* of memory: of all, and of those whose bounds met no earlier one */
};

/* All zeros is an empty one. */
struct access_table {
    GPtrArray *layers;
    struct deferred_accesses deferred;
};

/* Of an earlier access, on bytes that it shares with a new one. */
enum race_verdict {
    RACE_ORDERED,     /* before this one, and before all later ones of the same `viewer` */
    RACE_ORDERED_NOW, /* before this one */
    RACE_EXCUSED,     /* not ordered, but allowed */
    RACE_WARNING,
    RACE_ERROR,
};

/* Embed it in whatever `verdict` needs to know. */
struct race_judge {
    enum race_verdict (*verdict)(const struct race_judge *judge, const struct data_access *earlier,
                                 struct range bytes);
    uintptr_t viewer;
};

struct race {
    struct data_access *earlier; /* a reference for the caller to drop; NULL if there is none */
    struct range bytes;
};

/* Records an access that begins now. Returns its first error, or else its first warning.
 * The runs of a local one ascend. */
struct race access_table_add(struct access_table *table, struct data_access *access,
                             const struct range *runs, size_t run_count,
                             const struct race_judge *judge);

/* Forgets every access. */
void access_table_clear(struct access_table *table);

#endif

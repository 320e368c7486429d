/* race.h: conflicts between the accesses to one file (MPI 5.0, 14.6.1).
 * They are decided by happens-before, so timing does not hide them. */
#ifndef MPISIM_WORLD_FILE_RACE_H
#define MPISIM_WORLD_FILE_RACE_H

#include "core/wire/file.h"
#include "core/world/access/access_table.h"

struct file_access {
    struct data_access base; /* in atomic mode, its atomic group stands for its opening */
    uint64_t opening;        /* the serial of its collective open, from 1 */
    uint64_t digest;
    struct file_resize *resize; /* if it stands for that; its file owns it */
    bool is_past_both_sizes;    /* of a truncation, which cuts those bytes only if it comes late */
};

/* What the checks know of one member in a change of size, which is a write by each of them. */
struct resize_member {
    const struct process *process;
    struct clock *entered, *synced; /* what it knew on entry, and when it last synchronised */
    struct process_tick left;
    uint32_t next_count; /* of its thread's operations, as it left */
    bool sets_view;      /* in its very next call, which need not synchronise either */
    struct process_tick left_view;
    struct period *sync_period; /* held */
};

struct file_resize {
    struct file_sizes sizes;
    bool truncates;
    GHashTable *ordered_for; /* the viewers that know of every member's part */
    int size;
    struct resize_member members[];
};

/* Zero it, and set `path`. */
struct file_state {
    char *path;
    int openings; /* that are not closed */
    struct access_table accesses;
    GSList *resizes; /* that those refer to */
};

void file_forget_accesses(struct file_state *file);

/* Records an access, and reports its conflict. `synced` is what its process knew when it last
 * synchronised its handle. */
void file_race_check(struct world *world, struct file_state *file, struct file_access *access,
                     const struct clock *synced, const struct range *runs, size_t run_count);

/* The same for `model->resize`, once all its members have entered. The file takes that over. */
void file_race_check_resize(struct world *world, struct file_state *file,
                            const struct file_access *model);

/* Without its folder. */
const char *file_short_name(const struct file_state *file);

#endif

/* flags.h: tells an owner that polls a flag in its window from one that races with a write.
 * The unified memory model allows the first (12.7). A load polls if it is repeated while the flag
 * is set, or if it saw the flag at once and the owner had no other word of the write. So the first
 * load of a loop looks like a race, and the verdict waits until the window is freed. */
#ifndef MPISIM_WORLD_RMA_FLAGS_H
#define MPISIM_WORLD_RMA_FLAGS_H

#include "core/world/rma/race.h"

/* A load that is in no order with the write of a flag. */
struct flag_race {
    struct window_access *load, *write;
    struct range bytes;
    bool told; /* the owner knew of the write by other means */
    bool seen; /* the write may have arrived before the load */
};

/* One load instruction of the owner. */
struct flag_reader {
    struct range bounds; /* of its latest load */
    bool repeats;        /* it has loaded some bytes twice in a row */
    bool polls;
    struct flag_race race; /* that a later load may yet excuse; its accesses are held, or NULL */
};

/* All zeros is an empty one. */
struct flag_readers {
    GHashTable *by_site;
    GPtrArray *in_order;
};

/* Notes a load, and returns its instruction. */
struct flag_reader *flags_note_load(struct flag_readers *readers, const struct site *site,
                                    struct range bounds);

/* Its load must have been noted. */
void flags_note_race(struct flag_readers *readers, struct flag_race race);

/* Whether the reader holds a race that nothing has shown to be a poll. */
bool flags_reader_races(const struct flag_reader *reader);

void flags_clear(struct flag_readers *readers);

#endif

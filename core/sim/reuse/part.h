/* part.h: what one rank has been seen to do, after each series of replies that it has had.
 * A scene is what it logs between two replies. Times are kept relative to the reply before. */
#ifndef MPISIM_PART_H
#define MPISIM_PART_H

#include "core/wire/entry.h"

#include <glib.h>

/* Stands for all the replies so far. All zeros is the start. */
struct cue {
    uint64_t hash[2];
};

/* Moves the cue on by a reply. False if that is too large to be worth comparing. */
bool cue_take(struct cue *cue, const struct reply *reply, const struct heap *heap);

/* For a rank that reads the virtual clock, the time of a reply counts too. */
void cue_take_time(struct cue *cue, vtime time);

struct scene {
    struct cue cue;
    GByteArray *entries; /* each followed by the bytes of a long payload */
    bool exits;          /* the process ends after them... */
    int status;
    GByteArray *printed[2]; /* ...having printed this, in its whole life; or NULL */
};

struct scene *scene_new(struct cue cue);
void scene_free(struct scene *scene);

/* False if the entry is too large. */
bool scene_add(struct scene *scene, const struct entry *entry, vtime since,
               const struct heap *heap);

/* The entry at `*position`, with a payload of its own. False at the end, or if the heap is full. */
bool scene_read(const struct scene *scene, guint *position, vtime since, struct heap *heap,
                struct entry *entry);

struct part {
    GHashTable *scenes; /* by cue; NULL while there are none */
    size_t bytes;
};

const struct scene *part_find(const struct part *part, struct cue cue);

/* Takes the scene. Returns whether it was new, or went further than the one that was known. */
bool part_learn(struct part *part, struct scene *scene);

void part_forget(struct part *part);

#endif

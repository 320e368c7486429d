/* rank_trace.h: what one rank has been seen to do, after each series of replies that it has had.
 * A segment is what it logs between two replies. Times are kept relative to the reply before. */
#ifndef MPISIM_RANK_TRACE_H
#define MPISIM_RANK_TRACE_H

#include "core/world/engine/world.h"

/* Stands for all the replies so far. All zeros is the start. */
struct reply_hash {
    uint64_t hash[2];
};

gboolean reply_hash_equals(gconstpointer a, gconstpointer b);

/* Mixes a reply into the hash. False if one of its payloads has more than `most_bytes`. */
bool reply_hash_take(struct reply_hash *reply_hash, const struct reply *reply,
                     const struct heap *heap, uint64_t most_bytes);

/* For a rank that reads the virtual clock, the time of a reply counts too. */
void reply_hash_take_time(struct reply_hash *reply_hash, vtime time);

/* How many references to blocks of the heap a reply carries, and dropping them. */
int reply_references(const struct reply *reply, const struct heap *heap);
void reply_release(const struct reply *reply, struct heap *heap);

/* Whether more than its replies may decide what the process does next. */
bool process_reaches_out(const struct process *process);

struct segment {
    struct reply_hash reply_hash;
    GByteArray *entries; /* each followed by the bytes of a long payload */
    bool exits;          /* the process ends after them */
    int status;
    GByteArray *printed[2]; /* the output that is played with them; or NULL */
};

struct segment *segment_new(struct reply_hash reply_hash);
void segment_free(struct segment *segment);
size_t segment_bytes(const struct segment *segment);

/* False if its payload has more than `most_bytes`. */
bool segment_add(struct segment *segment, const struct entry *entry, vtime since,
                 const struct heap *heap, uint64_t most_bytes);

/* The entry at `*position`, with a payload of its own. False at the end, or if the heap is full. */
bool segment_read(const struct segment *segment, guint *position, vtime since, struct heap *heap,
                  struct entry *entry);

struct rank_trace {
    GHashTable *segments; /* by reply hash; NULL while there are none */
    size_t bytes;
};

const struct segment *rank_trace_find(const struct rank_trace *rank_trace,
                                      struct reply_hash reply_hash);

/* Takes the segment. Returns whether it was new, or went further than the one that was known. */
bool rank_trace_learn(struct rank_trace *rank_trace, struct segment *segment);

void rank_trace_forget(struct rank_trace *rank_trace);

#endif

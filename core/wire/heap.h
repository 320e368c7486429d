/* heap.h: message data in the memory that all processes of a run share.
 * A process allocates from its own free lists; whoever drops the last reference to a block sends
 * it back to its owner. No offset read from shared memory is followed without a bounds check,
 * and no private state is kept there: a block that is damaged, or released twice, spoils only data.
 */
#ifndef MPISIM_HEAP_H
#define MPISIM_HEAP_H

#include "core/common/base.h"

#include <stdatomic.h>

enum { PAYLOAD_INLINE_BYTES = 56, HEAP_CLASSES = 40 };

/* Some bytes, as a value: short ones lie in the struct, others in a counted block of the heap.
 * All zeros is the empty payload. A plain copy of the struct moves the reference. */
struct payload {
    uint64_t bytes;
    union {
        unsigned char small[PAYLOAD_INLINE_BYTES];
        struct {
            uint64_t block;
            uint64_t skip;
        };
    };
};

/* One process's view of the heap. Positions are offsets from `base`. */
struct heap {
    unsigned char *base;
    uint64_t start, end;
    _Atomic uint64_t *used; /* shared: how far the heap has been handed out */
    uint64_t returns;       /* shared: this process's stack of blocks that others are done with */
    uint64_t chunk, chunk_end;
    int64_t references; /* those that this process has made, less those that it has dropped */
    uint64_t free_blocks[HEAP_CLASSES];
};

enum { HEAP_PAGE_BYTES = 4096 };

static inline uint64_t heap_whole_pages(uint64_t bytes)
{
    return (bytes + HEAP_PAGE_BYTES - 1) / HEAP_PAGE_BYTES * HEAP_PAGE_BYTES;
}

/* Sets aside whole pages for the rest of the run. Returns their position, or 0 if it is full. */
uint64_t heap_reserve(struct heap *heap, uint64_t bytes);

/* Why the heap has no room: words for the user. */
const char *heap_complaint(const struct heap *heap);

/* Makes room for `bytes`, and returns where to write them, or NULL if the heap is full.
 * A short payload's room is inside `*payload` itself. */
void *payload_new(struct heap *heap, struct payload *payload, uint64_t bytes);

/* payload_new and a copy of `data`; false if the heap is full. */
bool payload_from(struct heap *heap, struct payload *payload, const void *data, uint64_t bytes);

/* Whether a payload that came from another process lies inside the heap. */
bool payload_is_sound(const struct heap *heap, const struct payload *payload);

void *payload_data(const struct heap *heap, const struct payload *payload);

/* Starts to bring its first bytes into the cache, for a reader that will take them in small bits.
 */
void payload_prefetch(const struct heap *heap, const struct payload *payload);

/* Another reference to `bytes` of `whole`, from `skip` on. */
struct payload payload_slice(struct heap *heap, const struct payload *whole, uint64_t skip,
                             uint64_t bytes);

/* Drops the reference, and leaves `*payload` empty. */
void payload_release(struct heap *heap, struct payload *payload);

/* For a long payload that is sent while it is being written: how many of its bytes are there. */
_Atomic uint64_t *payload_progress(const struct heap *heap, const struct payload *payload);

/* The `returns` of the process that made a long payload. */
uint64_t payload_owner(const struct heap *heap, const struct payload *payload);

#endif

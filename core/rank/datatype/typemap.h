/* typemap.h: the one form that every datatype has inside.
 * An element is `rounds` repetitions, `stride` bytes apart, of a list of blocks, and a block is
 * some elements of an older datatype. A vector is thus one block, however long it is. A basic type
 * has no blocks, and blocks without data are left out. */
#ifndef MPISIM_TYPEMAP_H
#define MPISIM_TYPEMAP_H

#include "core/common/basic.h"
#include "core/common/sequence.h"
#include "core/rank/datatype/datatype.h"

struct type_block {
    int64_t position; /* of its first byte in the packed round */
    int64_t displacement, count;
    struct datatype *type; /* held */
};

struct byte_run {
    int64_t position, displacement, bytes;
};

/* What the list of runs stands for. There is none if it would be much longer than the blocks. */
enum flatness { FLAT_NOTHING, FLAT_ROUND, FLAT_ELEMENT };

struct typemap {
    int64_t rounds, stride, round_size;
    int64_t block_count;
    struct type_block *blocks;

    enum flatness flatness;
    int64_t run_count;
    struct byte_run *runs;
    int64_t most_runs; /* an element has no more than this */

    struct sequence sequence;  /* of an element */
    struct sequence *prefixes; /* of a round up to each block, then all; NULL unless it is mixed */
    int64_t external32_size;

    bool marked_lb, marked_ub; /* the bound was given, and is inherited as a marker (5.1.6) */
    int alignment, depth;

    /* What buffer_overlaps_itself has learnt: the most elements known to lie apart, and the
     * fewest known to overlap, or 0. */
    int64_t apart_count, overlapping_count;
    struct sorted_runs *sorted; /* held; or NULL */
};

/* The functions below return a datatype with one reference and no handle, or NULL if a size or
 * a bound would not fit in 64 bits. */

/* `size` may differ from the machine's, for a file's data representation. */
struct datatype *typemap_basic(const struct basic *basic, int64_t size, int alignment);

/* Takes over `blocks`, an allocation whose positions need not be set. */
struct datatype *typemap_new(struct type_block *blocks, int64_t block_count, int64_t rounds,
                             int64_t stride);

struct datatype *typemap_vector(struct type_block block, int64_t rounds, int64_t stride);

/* Gives a datatype that is still being built these bounds, as markers. Passes NULL on. */
struct datatype *typemap_mark(struct datatype *type, int64_t lb, int64_t extent);

/* Of `count` blocks or runs, `size` bytes each, the last that starts at or before `position`. */
int64_t typemap_search(const void *items, int64_t count, size_t size, int64_t position);

/* The basic types in the first `bytes` of a stream of such elements. One that is cut counts, and
 * sets `*cut`. */
struct sequence typemap_prefix(const struct datatype *type, int64_t bytes, bool *cut);

/* The other way: the size of the first `count` basic types. False if that does not fit. */
bool typemap_bytes_of(const struct datatype *type, int64_t count, int64_t *bytes);

#endif

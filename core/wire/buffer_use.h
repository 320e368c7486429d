/* buffer_use.h: a buffer that a call was given, for the simulator to hold against the program's
 * debug information. The rank does not wait for the verdict, and does not repeat itself.
 * The payload is its fields, and then the argument's name and the datatype's name, each ended by a
 * NUL. */
#ifndef MPISIM_BUFFER_USE_H
#define MPISIM_BUFFER_USE_H

#include "core/common/base.h"

enum { BUFFER_NAMES_BYTES = 256, BUFFER_FIELDS = 256 };

enum storage { STORAGE_OTHER, STORAGE_STACK, STORAGE_STATIC };

enum buffer_purpose {
    PURPOSE_DATA,     /* MPI uses all of it */
    PURPOSE_ARGUMENT, /* it is no message buffer, but an array or a result of the call */
    PURPOSE_RECEIVE,  /* a message may fill less of it (3.2.4) */
    PURPOSE_MESSAGE,  /* the part of that which a message has filled */
    PURPOSE_QUESTION, /* no verdict: a reply counts the room that its variable has, or is 0 */
    PURPOSE_BLOCK,    /* a collective has a block at some distance from it */
    PURPOSE_UNSET,    /* it is sent, and was never set */
};

/* What debug information may count a variable's address from. */
enum origin {
    ORIGIN_FRAME, /* the canonical frame address */
    ORIGIN_STACK_POINTER,
    ORIGIN_FRAME_POINTER,
    ORIGIN_NAME,   /* for AddressSanitizer, which knows variables by name: see place_of_name */
    ORIGIN_MODULE, /* in a buffer_use: the address that `owner` names */
    ORIGINS,
};

/* Gives each name a stretch of numbers of its own, far from 0. A suffix such as ":12" or ".i" is
 * the compiler's. */
static inline int64_t place_of_name(const char *name)
{
    uint32_t hash = 0;
    for (; *name && *name != ':' && *name != '.'; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return (int64_t)(hash >> 4 | 1U << 28) << 32;
}

/* The bytes that a buffer covers, gaps included. */
struct footprint {
    int64_t bytes;
    int64_t element_bytes; /* if one element may be made of several objects; otherwise 0 */
};

/* Whether the buffer cannot be meant to reach beyond an object that has `room` for it. */
static inline bool footprint_overruns(struct footprint footprint, int64_t room)
{
    return footprint.bytes > room && footprint.element_bytes <= room;
}

/* A run of one basic type in the first two elements of a struct datatype. */
struct buffer_field {
    int32_t offset, bytes;
    uint32_t basic;
    uint32_t repeats; /* it is in the second element */
};

/* The distance from the buffer's first byte to the first one at or past `room` that a field of its
 * first element has, or INT64_MAX. `*cut` gets the part before `room` of a field that goes on past
 * it, or zeros. */
static inline int64_t fields_first_beyond(const struct buffer_field fields[], uint32_t count,
                                          int64_t room, struct buffer_field *cut)
{
    int64_t lowest = INT32_MAX, first = INT64_MAX;
    *cut = (struct buffer_field){0};
    for (uint32_t i = 0; i < count && !fields[i].repeats; i++)
        lowest = smaller(lowest, fields[i].offset);
    for (uint32_t i = 0; i < count && count < BUFFER_FIELDS && !fields[i].repeats; i++) {
        int64_t start = fields[i].offset - lowest;
        if (start + fields[i].bytes > room)
            first = smaller(first, larger(start, room));
        if (start + fields[i].bytes > room && start < room)
            *cut = (struct buffer_field){0, (int32_t)(room - start), fields[i].basic};
    }
    return first;
}

/* One block of a v or w collective. */
struct block_place {
    int64_t displacement, offset; /* as given, and in bytes */
    uint32_t is_written;
    uint32_t may_join; /* the program may have taken the distance to another object for it */
};

/* Whether the block starts outside an object that has `before` and `room` bytes round the base. */
static inline bool block_is_outside(struct block_place block, int64_t before, int64_t room)
{
    enum { SCALE = 16, SLACK = 64 }; /* what a wrong unit makes of a displacement */
    return block.may_join ? block.offset >= room && block.offset / SCALE < room + SLACK
                          : block.offset >= room || block.offset < -before;
}

/* Whether it would be inside, if MPI counted its displacement in bytes. */
static inline bool block_counts_bytes(struct block_place block, int64_t room)
{
    return block.displacement > 0 && block.displacement < room &&
           block.offset % block.displacement == 0 && block.offset > block.displacement &&
           block.displacement % (block.offset / block.displacement) == 0;
}

struct buffer_use {
    uint32_t storage;
    uint32_t owner;     /* a site: where the frame that holds it stands, or its module's start */
    uint32_t basic;     /* as in struct datatype */
    uint32_t described; /* the same for the elements of a Fortran descriptor, or 0 */
    uint32_t field_count;
    uint32_t purpose;
    union {
        struct {
            int64_t count, data_bytes;
            struct footprint footprint;
        };
        struct block_place block; /* for PURPOSE_BLOCK */
    };
    int64_t offsets[ORIGINS]; /* of its first byte */
};

#endif

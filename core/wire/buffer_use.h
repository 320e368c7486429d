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
};

/* What debug information may count a variable's address from. */
enum origin {
    ORIGIN_FRAME, /* the canonical frame address */
    ORIGIN_STACK_POINTER,
    ORIGIN_FRAME_POINTER,
    ORIGIN_MODULE, /* in a buffer_use: the address that `owner` names */
    ORIGINS,
};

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

struct buffer_use {
    uint32_t storage;
    uint32_t owner;     /* a site: where the frame that holds it stands, or its module's start */
    uint32_t basic;     /* as in struct datatype */
    uint32_t described; /* the same for the elements of a Fortran descriptor, or 0 */
    uint32_t field_count;
    uint32_t purpose;
    int64_t count, data_bytes;
    struct footprint footprint;
    int64_t offsets[ORIGINS]; /* of its first byte */
};

#endif

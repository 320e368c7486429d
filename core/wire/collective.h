/* collective.h: how one member describes its part in a collective to the simulator.
 * The entry's payload holds the send table, the receive table, and then the packed data. */
#ifndef MPISIM_WIRE_COLLECTIVE_H
#define MPISIM_WIRE_COLLECTIVE_H

#include "core/common/signature.h"

enum collective_pattern {
    PATTERN_MEET,    /* no data, and nobody has to wait; the payload names what `digest` covers */
    PATTERN_JOIN,    /* the same, but everybody waits for both groups */
    PATTERN_SHARE,   /* an allgather over both groups */
    PATTERN_SPREAD,  /* a broadcast of any size to the root's own group */
    PATTERN_BARRIER, /* MPI's own collectives, from here on */
    PATTERN_BCAST,
    PATTERN_SCATTER,
    PATTERN_GATHER,
    PATTERN_ALLGATHER,
    PATTERN_ALLTOALL,
    PATTERN_NEIGHBOUR,
    PATTERN_REDUCE, /* the reductions, from here on */
    PATTERN_ALLREDUCE,
    PATTERN_REDUCE_SCATTER,
    PATTERN_SCAN,
    PATTERN_EXSCAN,
    PATTERNS,
};

enum share_flag {
    SHARE_SENDS = 1,
    SHARE_RECEIVES = 2,
    SHARE_SEND_TABLE = 4,    /* a table stands in for `send` */
    SHARE_RECEIVE_TABLE = 8, /* a table stands in for `receive` */
    SHARE_DECLARES = 16,     /* the _init call of a persistent collective: nothing moves yet */
    SHARE_FIRST_FOLDS = 32,  /* a user's operation: only member 0 gets the operands */
    SHARE_ANY_CALL = 64,     /* the members may be in different calls, such as accept and connect */
    SHARE_IN_PLACE = 128,
};

enum {
    ROOT_UNKNOWN = -1, /* there is none, or the member passed MPI_PROC_NULL */
    OP_OF_USER = 1,    /* the result is the operands in rank order, for the rank to fold */
};

/* Members whose digests differ only in so many low bits can go on, unless they reduce. */
enum { DIGEST_DETAIL_BITS = 32 };

struct amount {
    int64_t bytes;
    struct signature signature;
};

/* The data for, or from, one peer. A table is its rows, sorted by peer and then by edge, and the
 * signature that they share. If that is empty, one for each row follows.
 * An empty block has no row, except in the receive table of an allgather. */
struct table_row {
    int32_t peer; /* a member */
    int32_t edge; /* tells apart several blocks between the same two members */
    int64_t end;  /* in the sender's data, or the receiver's result; the next block starts there */
};

static inline uint64_t collective_table_bytes(uint64_t rows, bool shares_signature)
{
    uint64_t signatures = shares_signature ? 1 : 1 + rows;
    return rows ? rows * sizeof(struct table_row) + signatures * sizeof(struct signature) : 0;
}

struct share {
    uint64_t context;
    int32_t member;
    int32_t root;    /* a member */
    uint32_t series; /* of a persistent collective: the `tag` in its _init's completion; or 0 */
    uint32_t round;  /* within that series */
    uint8_t pattern;
    uint8_t flags;
    uint16_t op;   /* an ABI value, OP_OF_USER, or 0 */
    uint32_t type; /* the predefined datatype that a predefined `op` works on */
    uint32_t send_rows, receive_rows;
    struct amount send, receive; /* for one peer; a reduction sends its whole operand */
    int64_t skip;                /* where this member's part of a scattered reduction begins */
    uint64_t digest;             /* of further arguments that the member's group must agree on */
};

static inline bool pattern_reduces(enum collective_pattern pattern)
{
    return pattern >= PATTERN_REDUCE;
}

static inline bool pattern_has_root(enum collective_pattern pattern)
{
    return pattern == PATTERN_SPREAD || pattern == PATTERN_BCAST || pattern == PATTERN_SCATTER ||
           pattern == PATTERN_GATHER || pattern == PATTERN_REDUCE;
}

/* The order of a table's rows, for qsort and bsearch. */
static inline int table_row_compare(const void *left, const void *right)
{
    const struct table_row *a = left;
    const struct table_row *b = right;
    if (a->peer != b->peer)
        return a->peer < b->peer ? -1 : 1;
    return (a->edge > b->edge) - (a->edge < b->edge);
}

#endif

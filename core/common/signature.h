/* signature.h: the sequence of basic types in a message, in a fixed size. */
#ifndef MPISIM_SIGNATURE_H
#define MPISIM_SIGNATURE_H

#include "core/common/base.h"

struct signature {
    uint64_t hash;  /* equal for sequences of one size that agree, however they are grouped */
    uint32_t basic; /* the ABI value of the one basic type in it, or 0 if it mixes several */
    uint32_t first; /* the ABI value of its first basic type, or 0 if it is empty */
};

/* Of any positive number of one basic type. */
static inline struct signature signature_of_basic(uint32_t basic)
{
    return (struct signature){.hash = basic, .basic = basic, .first = basic};
}

enum signature_verdict {
    SIGNATURE_AGREES,         /* MPI_PACKED agrees with anything */
    SIGNATURE_BYTE_AND_TYPED, /* forbidden, but every MPI accepts it */
    SIGNATURE_DIFFERS,
};

/* Compares the signatures of two sequences that have the same, non-zero, size in bytes. */
enum signature_verdict signature_compare(struct signature sent, struct signature expected);

/* Writes a short form for a finding, such as "4 MPI_INT", and returns `text`. */
enum { SIGNATURE_TEXT_BYTES = 96 };
const char *signature_describe(char text[SIGNATURE_TEXT_BYTES], struct signature signature,
                               int64_t bytes);

#endif

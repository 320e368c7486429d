/* sequence.h: a sequence of basic types, summed up so that joining two takes constant time, and
 * repeating one logarithmic time. A signature is made from it.
 * The hash is the sum of type * BASE^index over its members, modulo a prime. Most sequences hold
 * one type only; theirs is not worked out until they are joined to something else. */
#ifndef MPISIM_SEQUENCE_H
#define MPISIM_SEQUENCE_H

#include "core/common/signature.h"

/* All zeros is the empty sequence. */
struct sequence {
    int64_t length;
    uint64_t hash, shift; /* of a mixed sequence; `shift` is BASE^length */
    uint16_t only;        /* the ABI value of its one type, or 0 if it is mixed or empty */
    uint16_t first;
    bool holds_packed;
};

struct sequence sequence_of(uint32_t basic, int64_t length);
struct sequence sequence_join(struct sequence head, struct sequence tail);
struct sequence sequence_repeat(struct sequence sequence, int64_t times);
struct signature sequence_signature(struct sequence sequence);

#endif

/* claims.h: an index of the bytes that pending operations own.
 * A buffer with gaps enters it as one range, gaps included. Others that fall within that range are
 * compared with its stripes, and it is split into its runs only if that happens too often. */
#ifndef MPISIM_CLAIMS_H
#define MPISIM_CLAIMS_H

#include "core/rank/buffers/guard.h"
#include "core/rank/datatype/runs.h"

struct piece {
    struct interval interval;
    struct buffer_claim *claim;
};

struct buffer_claim {
    struct buffer buffer; /* its type must outlive the claim */
    enum access access;
    struct piece whole;
    struct outline *outline; /* NULL until something falls within a buffer with gaps */
};

struct claims {
    struct intervals exact[ACCESSES]; /* dense buffers, and the runs of split ones */
    struct intervals loose[ACCESSES];
    size_t count;
};

/* From the first byte of a buffer that is not empty to its last. */
static inline struct range buffer_range(struct buffer buffer)
{
    intptr_t first = (intptr_t)buffer.address + buffer.type->true_lb;
    if (buffer.type->dense)
        return (struct range){first, first + buffer_bytes(buffer)};
    struct byte_span span = buffer_span(buffer);
    return (struct range){(intptr_t)buffer.address + span.start,
                          (intptr_t)buffer.address + span.end};
}

/* Whether the range meets a claim, or the gaps of one. */
static inline bool claims_reach(const struct claims *claims, struct range range)
{
    for (int access = 0; claims->count > 0 && access < ACCESSES; access++)
        if (intervals_find(&claims->exact[access], range) ||
            intervals_find(&claims->loose[access], range))
            return true;
    return false;
}

void claims_add(struct claims *claims, struct buffer_claim *claim, struct buffer buffer,
                enum access access);
void claims_remove(struct claims *claims, struct buffer_claim *claim);

/* A claim that shares a byte with the buffer, where at least one of the two writes; or NULL. */
struct buffer_claim *claims_clash(struct claims *claims, struct buffer buffer, enum access access);

/* The same for plain bytes. */
struct buffer_claim *claims_clash_range(struct claims *claims, struct range range,
                                        enum access access);

/* No byte from `address` up to the result is claimed for that access. */
intptr_t claims_next(const struct claims *claims, intptr_t address, enum access owned_for);

#endif

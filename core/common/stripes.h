/* stripes.h: many ascending runs of bytes, such as a column of a matrix, taken as one.
 * Comparing two costs far less than indexing their runs one by one. So an index keeps them whole,
 * under their bounds, until they have been compared so often that they are better split. */
#ifndef MPISIM_STRIPES_H
#define MPISIM_STRIPES_H

#include "core/common/intervals.h"

/* It does not own the runs. */
struct stripes {
    const struct range *runs;
    size_t count;
    int64_t period;     /* modulo this, which may be 0 for unknown... */
    struct range phase; /* ...every run lies in here */
    int64_t credit;     /* for comparisons */
};

/* The longest start of a list of runs, none of them empty, that ascends without overlap. */
struct stripes stripes_leading(const struct range *runs, size_t count);

static inline struct range stripes_bounds(const struct stripes *stripes)
{
    return (struct range){stripes->runs->start, stripes->runs[stripes->count - 1].end};
}

bool stripes_equal(const struct stripes *a, const struct stripes *b);

/* The first bytes that both hold, or an empty range. It spends the credit of `kept`. */
struct range stripes_first_shared(struct stripes *kept, const struct stripes *other);

/* Whether they are too few to keep whole, or have spent their credit. */
static inline bool stripes_should_split(const struct stripes *stripes)
{
    return stripes->credit <= 0;
}

#endif

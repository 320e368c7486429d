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
    intptr_t shift;     /* of every run */
    int64_t period;     /* modulo this, which may be 0 for unknown... */
    struct range phase; /* ...every run lies in here */
    int64_t credit;     /* for comparisons */
};

/* The runs ascend without overlap, and none is empty. */
struct stripes stripes_of(const struct range *runs, size_t count);

struct stripes stripes_shifted(struct stripes stripes, intptr_t shift);

static inline struct range stripes_run(const struct stripes *stripes, size_t index)
{
    struct range run = stripes->runs[index];
    return (struct range){run.start + stripes->shift, run.end + stripes->shift};
}

/* Whether they share a byte. It spends the credit of `kept`. */
bool stripes_meet(struct stripes *kept, const struct stripes *other);

/* Whether they are too few to keep whole, or have spent their credit. */
static inline bool stripes_should_split(const struct stripes *stripes)
{
    return stripes->credit <= 0;
}

#endif

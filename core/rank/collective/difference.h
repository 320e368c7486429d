/* difference.h: how two results of one reduction differ, beyond rounding and padding. */
#ifndef MPISIM_DIFFERENCE_H
#define MPISIM_DIFFERENCE_H

#include "core/rank/datatype/datatype.h"

/* Packed streams of `count` elements each, end to end in rank order. */
struct operands {
    struct datatype *type;
    int64_t count;
    const unsigned char *streams;
    int members;
};

static inline const unsigned char *operands_at(const struct operands *operands, int member,
                                               int64_t element)
{
    return operands->streams + (member * operands->count + element) * operands->type->size;
}

/* The gravest comes last. */
enum difference_kind {
    DIFFERENCE_NONE,
    DIFFERENCE_UNSTEADY,   /* a value differs even if the function is called in the same way */
    DIFFERENCE_KEPT_BYTES, /* as the next, but in bytes that may be padding or unused */
    DIFFERENCE_KEPT,       /* each result has the value of some operand */
    DIFFERENCE_COMPUTED,
};

enum { VALUE_TEXT_BYTES = 32 };

struct difference {
    enum difference_kind kind;
    int64_t element, byte; /* of the packed element */
    char usual[VALUE_TEXT_BYTES], other[VALUE_TEXT_BYTES];
};

/* One packed element of each. `repeated` was computed in the same way as `usual`. */
struct element_results {
    int64_t element;
    const unsigned char *usual, *repeated, *other;
};

/* Replaces `*gravest` if these differ more gravely. */
void difference_find(const struct operands *operands, struct element_results results,
                     struct difference *gravest);

/* Whether both results may be a list that has ended before `byte`: they agree on a number that
 * could be its length or its terminator. */
bool difference_may_follow_list(const struct operands *operands, struct element_results results,
                                int64_t byte);

#endif

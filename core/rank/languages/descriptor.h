/* descriptor.h: how gfortran, from version 8 on, passes a TYPE(*), DIMENSION(..) argument. */
#ifndef MPISIM_DESCRIPTOR_H
#define MPISIM_DESCRIPTOR_H

#include "core/common/base.h"

enum descriptor_type {
    DESCRIBED_INTEGER = 1,
    DESCRIBED_LOGICAL,
    DESCRIBED_REAL,
    DESCRIBED_COMPLEX,
    DESCRIBED_POLYMORPHIC = 10,
};

enum { DESCRIPTOR_RANKS = 15 };

/* Only the first `rank` axes exist. */
struct descriptor {
    char *base; /* the first element */
    ptrdiff_t offset;
    int64_t element_bytes;
    int version;
    int8_t rank, type;
    int16_t attribute;
    ptrdiff_t span; /* the bytes in one step of a stride */
    struct axis {
        ptrdiff_t stride, lower, upper;
    } axes[DESCRIPTOR_RANKS];
};

/* Not positive for an empty axis, nor for the last one of an assumed-size array. */
static inline int64_t axis_extent(const struct axis *axis)
{
    return axis->upper - axis->lower + 1;
}

/* For CLASS(*), the field holds the size of a pointer. */
static inline int64_t descriptor_element_bytes(const struct descriptor *descriptor)
{
    return descriptor->type == DESCRIBED_POLYMORPHIC ? descriptor->span : descriptor->element_bytes;
}

static inline void *descriptor_base(const struct descriptor *descriptor)
{
    return descriptor->base;
}

static inline bool descriptor_is_contiguous(const struct descriptor *descriptor)
{
    bool contiguous = true;
    int64_t bytes = descriptor_element_bytes(descriptor);
    for (int rank = 0; rank < descriptor->rank; rank++) {
        const struct axis *axis = &descriptor->axes[rank];
        if (axis_extent(axis) <= 0)
            return true;
        contiguous &= axis_extent(axis) == 1 || axis->stride * descriptor->span == bytes;
        bytes *= axis_extent(axis);
    }
    return contiguous || bytes == 0;
}

#endif

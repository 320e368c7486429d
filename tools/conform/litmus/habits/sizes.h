/* The search for the largest size at which a library does something. */
#ifndef LITMUS_SIZES_H
#define LITMUS_SIZES_H

#include "../messages.h"

enum { MOST_BYTES = 1 << 22 };

/* All ranks call it, and `holds` must give them the same answer. */
static inline void observe_limit(const char *key, int (*holds)(int bytes))
{
    int low = -1, high = 0; /* it holds at `low` */
    for (; high <= MOST_BYTES && holds(high); high = high ? 4 * high : 1)
        low = high;
    while (low < MOST_BYTES && high - low > 1) {
        int middle = low + (high - low) / 2;
        *(holds(middle) ? &low : &high) = middle;
    }
    if (rank == 0 && low >= 0 && low < MOST_BYTES)
        observe("%s = %d", key, low);
    else if (rank == 0)
        observe("%s = %s", key, low < 0 ? "false" : "math.huge");
}

#endif

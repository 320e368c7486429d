#include "core/common/soft_counts.h"

#include "core/common/base.h"

#include <stdlib.h>
#include <string.h>

int soft_counts_largest(const char *list, int most)
{
    int64_t largest = 0;
    for (char *rest = (char *)list; rest; rest = strchr(rest, ',')) {
        int64_t from = (int)strtol(rest + (*rest == ','), &rest, 10);
        int64_t to = *rest == ':' ? (int)strtol(rest + 1, &rest, 10) : from;
        int64_t step = larger(1, llabs(*rest == ':' ? (int)strtol(rest + 1, &rest, 10) : 1));
        int64_t top = smaller(larger(from, to), most);
        top -= ((top - from) % step + step) % step;
        if (top >= smaller(from, to))
            largest = larger(largest, top);
    }
    return (int)largest;
}

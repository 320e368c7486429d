#include "core/common/base.h"

#include <string.h>

/* Not snprintf, which is five times slower: a recorded schedule has millions of numbers. */
const char *decimal_write(char text[DECIMAL_BYTES], int64_t number)
{
    char *end = text + DECIMAL_BYTES, *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *--first = '\0';
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--first = '-';
    return memmove(text, first, (size_t)(end - first));
}

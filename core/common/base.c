#include "core/common/base.h"

#include <string.h>

/* Not snprintf, whose code would cost each new rank ten page faults. */
char *digits_write(char *text, uint64_t number, unsigned radix)
{
    char digits[DECIMAL_BYTES], *first = digits + sizeof digits;
    *--first = '\0';
    do
        *--first = "0123456789abcdef"[number % radix];
    while ((number /= radix) > 0);
    return stpcpy(text, first);
}

const char *decimal_write(char text[DECIMAL_BYTES], int64_t number)
{
    text[0] = '-';
    digits_write(text + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
    return text;
}

#include "core/common/base.h"

/* Not snprintf, whose code would cost each new rank ten page faults. */
char *digits_write(char *text, uint64_t number, unsigned radix)
{
    char *end = text + 1;
    for (uint64_t power = 1; !__builtin_mul_overflow(power, radix, &power) && power <= number;)
        end++;
    *end = '\0';
    /* Dividing by a constant is several times faster. */
    for (char *digit = end; digit > text;) {
        uint64_t rest = radix == 10 ? number / 10 : number / 16;
        *--digit = "0123456789abcdef"[number - rest * radix];
        number = rest;
    }
    return end;
}

const char *decimal_write(char text[DECIMAL_BYTES], int64_t number)
{
    text[0] = '-';
    digits_write(text + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
    return text;
}

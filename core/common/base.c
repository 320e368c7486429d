#include "core/common/base.h"

#include <inttypes.h>
#include <stdio.h>

const char *decimal_write(char text[DECIMAL_BYTES], int64_t number)
{
    snprintf(text, DECIMAL_BYTES, "%" PRId64, number);
    return text;
}

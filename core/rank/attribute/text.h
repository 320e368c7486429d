/* text.h: strings that go back to the program. */
#ifndef MPISIM_TEXT_H
#define MPISIM_TEXT_H

#include "core/common/base.h"

#include <string.h>

/* Copies what fits of `text` into `room` bytes, with a NUL, and returns the length copied. */
static inline int text_give(char *to, int64_t room, const char *text)
{
    if (room <= 0)
        return 0;
    size_t length = (size_t)smaller((int64_t)strlen(text), room - 1);
    memcpy(to, text, length);
    to[length] = '\0';
    return (int)length;
}

#endif

/* sanitizer.h: whether the program has AddressSanitizer. */
#ifndef MPISIM_SANITIZER_H
#define MPISIM_SANITIZER_H

#include <stdbool.h>

/* Its address lies in the sanitizer's runtime. */
extern const char address_sanitizer __asm__("__asan_init") __attribute__((weak));

static inline bool has_address_sanitizer(void)
{
    return &address_sanitizer;
}

#endif

/* AddressSanitizer excludes the other marks, so the linker sends its own checks here first. */
#include "core/watch/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

__attribute__((constructor(101))) static void admit_to_missing_atomics(void)
{
    mpisim_watch_misses_atomics();
}

#define WRAP_CHECK(name, parameters, arguments, bytes, store)                                      \
    void __real___asan_##name parameters;                                                          \
    void __wrap___asan_##name parameters                                                           \
    {                                                                                              \
        hook_range(address, bytes, store, CALLER);                                                 \
        __real___asan_##name arguments;                                                            \
    }

#define WRAP_CHECKS(size, parameters, arguments, bytes)                                            \
    WRAP_CHECK(load##size, parameters, arguments, bytes, false)                                    \
    WRAP_CHECK(load##size##_noabort, parameters, arguments, bytes, false)                          \
    WRAP_CHECK(store##size, parameters, arguments, bytes, true)                                    \
    WRAP_CHECK(store##size##_noabort, parameters, arguments, bytes, true)

WRAP_CHECKS(1, (void *address), (address), 1)
WRAP_CHECKS(2, (void *address), (address), 2)
WRAP_CHECKS(4, (void *address), (address), 4)
WRAP_CHECKS(8, (void *address), (address), 8)
WRAP_CHECKS(16, (void *address), (address), 16)
WRAP_CHECKS(N, (void *address, size_t bytes), (address, bytes), bytes)

COPY_HOOKS(__wrap___asan_, __real___asan_)

/* NOLINTEND(bugprone-reserved-identifier) */

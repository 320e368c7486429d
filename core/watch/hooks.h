/* hooks.h: what a watched program calls at its loads and stores.
 * The compiler's -fsanitize=thread writes the calls, and this folder, linked into the program in
 * place of that sanitizer, serves them. Its names are the compiler's and the linker's. */
#ifndef MPISIM_HOOKS_H
#define MPISIM_HOOKS_H

#include "core/wire/unset.h"
#include "core/wire/watch_filter.h"

#define CALLER __builtin_return_address(0)

static inline void hook_atomic(const volatile void *address, enum atomic_use use,
                               const void *caller)
{
    if (!__libc_single_threaded)
        mpisim_watch_atomic(address, use, caller);
}

void hook_range(const void *address, size_t bytes, bool store, const void *caller);

/* GCC fills a new variable-length array, which lies at the end of its function's frame. `frame` is
 * that of memset, and begins with the frame pointer of its caller. */
static inline void hook_fill(const void *address, int byte, size_t bytes, const void *caller,
                             const void *const *frame)
{
    enum { NEAR_BYTES = 256 };
    if (byte == UNSET_BYTE && (uintptr_t)address - (uintptr_t)frame < NEAR_BYTES)
        mpisim_watch_array(address, bytes, caller, *frame);
}

/* Defines memcpy, memmove and memset with one prefix. They end in those that have the other. */
#define COPY_HOOK(name, next)                                                                      \
    void *next(void *to, const void *from, size_t bytes);                                          \
    void *name(void *to, const void *from, size_t bytes)                                           \
    {                                                                                              \
        hook_range(from, bytes, false, CALLER);                                                    \
        hook_range(to, bytes, true, CALLER);                                                       \
        return next(to, from, bytes);                                                              \
    }
#define COPY_HOOKS(prefix, next)                                                                   \
    COPY_HOOK(prefix##memcpy, next##memcpy)                                                        \
    COPY_HOOK(prefix##memmove, next##memmove)                                                      \
    void *next##memset(void *to, int byte, size_t bytes);                                          \
    void *prefix##memset(void *to, int byte, size_t bytes)                                         \
    {                                                                                              \
        hook_range(to, bytes, true, CALLER);                                                       \
        hook_fill(to, byte, bytes, CALLER, __builtin_frame_address(0));                            \
        return next##memset(to, byte, bytes);                                                      \
    }

#endif

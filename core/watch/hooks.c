#include "core/watch/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* Also a constructor, for a program that has only wrapped calls and no instrumented file. */
__attribute__((constructor(101))) void __tsan_init(void)
{
    static const char in_this_module;
    mpisim_watch_start();
    mpisim_watch_module(&in_this_module);
}

static inline void check(const void *address, size_t bytes, bool store, const void *caller)
{
    if (!streak_extend(address, bytes, store, caller) &&
        (*filter_counter((uintptr_t)address, store) ||
         *filter_counter((uintptr_t)address + bytes - 1, store)))
        mpisim_watch_access(address, bytes, store, caller);
}

static inline void hook(const void *address, size_t bytes, bool store, const void *caller)
{
    if (!__libc_single_threaded)
        mpisim_watch_thread_access(address, bytes, store, caller);
    check(address, bytes, store, caller);
}

/* Programs signal through volatile flags, though the language does not promise that. */
static inline void hook_volatile(const void *address, size_t bytes, bool store, const void *caller)
{
    hook_atomic(address, store ? ATOMIC_STORES : ATOMIC_LOADS, caller);
    check(address, bytes, store, caller);
}

void hook_range(const void *address, size_t bytes, bool store, const void *caller)
{
    if (!__libc_single_threaded && bytes > 0)
        mpisim_watch_thread_access(address, bytes, store, caller);
    if (bytes > 1 << FILTER_GRANULE_BITS)
        mpisim_watch_access(address, bytes, store, caller);
    else if (bytes > 0)
        check(address, bytes, store, caller);
}

#define HOOKS_OF_SIZE(bytes)                                                                       \
    void __tsan_read##bytes(const void *address)                                                   \
    {                                                                                              \
        hook(address, bytes, false, CALLER);                                                       \
    }                                                                                              \
    void __tsan_write##bytes(void *address)                                                        \
    {                                                                                              \
        hook(address, bytes, true, CALLER);                                                        \
    }                                                                                              \
    void __tsan_volatile_read##bytes(const void *address)                                          \
    {                                                                                              \
        hook_volatile(address, bytes, false, CALLER);                                              \
    }                                                                                              \
    void __tsan_volatile_write##bytes(void *address)                                               \
    {                                                                                              \
        hook_volatile(address, bytes, true, CALLER);                                               \
    }                                                                                              \
    void __tsan_unaligned_read##bytes(const void *address)                                         \
    {                                                                                              \
        hook_range(address, bytes, false, CALLER);                                                 \
    }                                                                                              \
    void __tsan_unaligned_write##bytes(void *address)                                              \
    {                                                                                              \
        hook_range(address, bytes, true, CALLER);                                                  \
    }

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)

void __tsan_read_range(const void *address, size_t bytes)
{
    hook_range(address, bytes, false, CALLER);
}

void __tsan_write_range(void *address, size_t bytes)
{
    hook_range(address, bytes, true, CALLER);
}

void __tsan_vptr_update(void **address, void *table)
{
    hook(address, sizeof *address, true, CALLER);
}

void __tsan_vptr_read(void **address)
{
    hook(address, sizeof *address, false, CALLER);
}

/* GCC before version 11 cannot be told to leave these calls out. */
void __tsan_func_entry(void *caller)
{
}

void __tsan_func_exit(void)
{
}

/* NOLINTEND(bugprone-reserved-identifier) */

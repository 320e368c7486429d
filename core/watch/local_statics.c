/* A local static of C++ is tested by an atomic load, but set by the C++ library, unseen. */
#include "core/watch/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

int __real___cxa_guard_acquire(void *guard);
void __real___cxa_guard_release(void *guard);

int __wrap___cxa_guard_acquire(void *guard)
{
    int is_first = __real___cxa_guard_acquire(guard);
    hook_atomic(guard, ATOMIC_LOADS | ATOMIC_HAS_RACED, CALLER);
    return is_first;
}

void __wrap___cxa_guard_release(void *guard)
{
    hook_atomic(guard, ATOMIC_STORES | ATOMIC_HAS_RACED, CALLER);
    __real___cxa_guard_release(guard);
}

/* NOLINTEND(bugprone-reserved-identifier) */

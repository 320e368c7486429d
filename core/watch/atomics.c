#include "core/watch/atomics.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter) */

ATOMICS_OF_WIDTH(8, uint8_t)
ATOMICS_OF_WIDTH(16, uint16_t)
ATOMICS_OF_WIDTH(32, uint32_t)
ATOMICS_OF_WIDTH(64, uint64_t)

void __tsan_atomic_thread_fence(int order)
{
    hook_atomic(NULL, ATOMIC_LOADS | ATOMIC_STORES, CALLER);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int order)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter) */

/* atomics.h: the instrumented code leaves its atomic operations to the hooks. They are carried out
 * in the strongest order, which orders threads too. */
#ifndef MPISIM_ATOMICS_H
#define MPISIM_ATOMICS_H

#include "core/watch/hooks.h"

/* Ranks may order their use of a shared window in this way, which is not followed. */
static inline void note_atomic(const volatile void *address, enum atomic_use use,
                               const void *caller)
{
    if (*filter_counter((uintptr_t)address, false))
        mpisim_watch_unseen_order();
    hook_atomic(address, use | ATOMIC_RACES, caller);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define ATOMIC_UPDATE(bits, type, name, builtin)                                                   \
    type __tsan_atomic##bits##_##name(volatile type *address, type value, int order)               \
    {                                                                                              \
        note_atomic(address, ATOMIC_LOADS | ATOMIC_STORES, CALLER);                                \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                          \
    }

#define ATOMIC_COMPARE(bits, type, name)                                                           \
    bool __tsan_atomic##bits##_##name(volatile type *address, type *expected, type value,          \
                                      int order, int failure_order)                                \
    {                                                                                              \
        note_atomic(address, ATOMIC_LOADS | ATOMIC_STORES, CALLER);                                \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,      \
                                           __ATOMIC_SEQ_CST);                                      \
    }

#define ATOMICS_OF_WIDTH(bits, type)                                                               \
    type __tsan_atomic##bits##_load(const volatile type *address, int order)                       \
    {                                                                                              \
        note_atomic(address, ATOMIC_LOADS, CALLER);                                                \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                         \
    }                                                                                              \
    void __tsan_atomic##bits##_store(volatile type *address, type value, int order)                \
    {                                                                                              \
        note_atomic(address, ATOMIC_STORES, CALLER);                                               \
        __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    type __tsan_atomic##bits##_compare_exchange_val(volatile type *address, type expected,         \
                                                    type value, int order, int failure_order)      \
    {                                                                                              \
        note_atomic(address, ATOMIC_LOADS | ATOMIC_STORES, CALLER);                                \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST,            \
                                    __ATOMIC_SEQ_CST);                                             \
        return expected;                                                                           \
    }                                                                                              \
    ATOMIC_UPDATE(bits, type, exchange, __atomic_exchange_n)                                       \
    ATOMIC_UPDATE(bits, type, fetch_add, __atomic_fetch_add)                                       \
    ATOMIC_UPDATE(bits, type, fetch_sub, __atomic_fetch_sub)                                       \
    ATOMIC_UPDATE(bits, type, fetch_and, __atomic_fetch_and)                                       \
    ATOMIC_UPDATE(bits, type, fetch_or, __atomic_fetch_or)                                         \
    ATOMIC_UPDATE(bits, type, fetch_xor, __atomic_fetch_xor)                                       \
    ATOMIC_UPDATE(bits, type, fetch_nand, __atomic_fetch_nand)                                     \
    ATOMIC_COMPARE(bits, type, compare_exchange_strong)                                            \
    ATOMIC_COMPARE(bits, type, compare_exchange_weak)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

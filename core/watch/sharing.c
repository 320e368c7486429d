/* Locks that processes share order their loads and stores, and that is not followed. */
#include "core/watch/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

#define SHARING_HOOK(name)                                                                         \
    int __real_##name(void *object, int is_shared, unsigned value);                                \
    int __wrap_##name(void *object, int is_shared, unsigned value)                                 \
    {                                                                                              \
        if (is_shared)                                                                             \
            mpisim_watch_unseen_order();                                                           \
        return __real_##name(object, is_shared, value);                                            \
    }

/* Only the last has a third argument, which the others ignore. */
SHARING_HOOK(pthread_mutexattr_setpshared)
SHARING_HOOK(pthread_rwlockattr_setpshared)
SHARING_HOOK(pthread_barrierattr_setpshared)
SHARING_HOOK(pthread_spin_init)
SHARING_HOOK(sem_init)

/* NOLINTEND(bugprone-reserved-identifier) */

/* futex.h: the waits that runtimes build their own locks from. */
#ifndef MPISIM_THREAD_FUTEX_H
#define MPISIM_THREAD_FUTEX_H

#include "core/common/base.h"

enum { SYSTEM_CALL_ARGUMENTS = 6 };

/* Makes the futex system call, or stands in for it. Returns a negative error as the kernel does. */
long futex_call(const long arguments[SYSTEM_CALL_ARGUMENTS], const void *caller, bool is_openmp);

#endif

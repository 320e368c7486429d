/* kernel.h: the system calls with which this folder works, past the library's own wrappers. */
#ifndef MPISIM_THREAD_KERNEL_H
#define MPISIM_THREAD_KERNEL_H

#include "core/rank/call/next.h"
#include "core/rank/process/clock.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define KERNEL(...) NEXT(syscall)(__VA_ARGS__)

/* Returns false if the time has run out. */
static inline bool kernel_wait(_Atomic uint32_t *word, uint32_t seen, vtime limit)
{
    struct timespec timeout = timespec_of(limit);
    return KERNEL(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &timeout) == 0 || errno != ETIMEDOUT;
}

static inline void kernel_wake(_Atomic uint32_t *word)
{
    KERNEL(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

/* 0 if the clock is gone. */
static inline vtime kernel_time(clockid_t clock)
{
    struct timespec now = {0};
    KERNEL(SYS_clock_gettime, clock, &now);
    return timespec_ns(&now);
}

#endif
